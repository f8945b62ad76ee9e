import {
  type ImagePart,
  ToolExecutionError,
  type ToolFailure,
  type ToolReturn,
  withShownError,
} from '../../core/src';

/** The AI SDK stores it and streams it to browsers, so it holds only what the model may see. */
export type Output = string | { text: string; images: ImagePart[] };

/** The AI SDK shows the model a thrown error as a string, which must be the registry's wording. */
class WordedError extends ToolExecutionError {
  constructor(result: ToolFailure) {
    super(withShownError(result));
    // After an approval, version 6 shows the model the error's JSON instead.
    Object.defineProperty(this, 'message', { value: result.resultForLlm, enumerable: true });
  }

  override toString(): string {
    return this.message;
  }
}

export function outputOf(result: ToolReturn): Output {
  if (!result.ok) throw new WordedError(result);
  const { resultForLlm: text, images } = result;
  return images ? { text, images } : text;
}

/** Version 5 of the AI SDK passes the output itself, and later ones an object that holds it. */
export function toModelOutput(given: Output | { output: Output }, takesFiles: () => boolean) {
  const isHeld = typeof given !== 'string' && 'output' in given;
  const output = isHeld ? given.output : given;
  if (typeof output === 'string') return { type: 'text', value: output };
  const images = output.images.map(({ mediaType, data }) => {
    if (!isHeld) return { type: 'media', mediaType, data };
    if (!takesFiles()) return { type: 'image-data', mediaType, data };
    return { type: 'file', mediaType, data: { type: 'data', data } };
  });
  return { type: 'content', value: [{ type: 'text', text: output.text }, ...images] };
}

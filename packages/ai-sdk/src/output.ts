import {
  type ImagePart,
  isRecord,
  renderValue,
  ToolExecutionError,
  type ToolFailure,
  type ToolReturn,
  withShownError,
} from '../../core/src';

/** The output of a result that a text or its data alone would not tell in full. */
interface Parts {
  text: string;
  images: ImagePart[];
  data?: unknown;
}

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

/**
 * The AI SDK stores an output and streams it to browsers, so it holds only what the model may see.
 * The model's text is made from it again in later requests, so it also holds all of that.
 */
export function outputOf(result: ToolReturn, hasSchema: boolean): unknown {
  if (!result.ok) throw new WordedError(result);
  const { resultForLlm: text, images } = result;
  const data = hasSchema ? result.data : undefined;
  if (data === undefined) return images ? { text, images } : text;
  const saysAll = !images && !isParts(data) && !isHolder(data) && renderValue(data) === text;
  return saysAll ? data : { text, images: images ?? [], data };
}

const isParts = (output: unknown): output is Parts =>
  isRecord(output) && typeof output.text === 'string' && Array.isArray(output.images);

/** Version 5 of the AI SDK passes the output itself, and later ones an object that holds it. */
const isHolder = (given: unknown): given is { output: unknown } =>
  isRecord(given) && 'output' in given && 'toolCallId' in given;

export function toModelOutput(given: unknown, takesFiles: () => boolean) {
  const isHeld = isHolder(given);
  const output = isHeld ? given.output : given;
  if (!isParts(output)) return { type: 'text', value: renderValue(output) };
  if (output.images.length === 0) return { type: 'text', value: output.text };
  const images = output.images.map(({ mediaType, data }) => {
    if (!isHeld) return { type: 'media', mediaType, data };
    if (!takesFiles()) return { type: 'image-data', mediaType, data };
    return { type: 'file', mediaType, data: { type: 'data', data } };
  });
  return { type: 'content', value: [{ type: 'text', text: output.text }, ...images] };
}

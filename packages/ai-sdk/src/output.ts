import {
  type FilePart,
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
  files?: FilePart[];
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
  const { resultForLlm: text, images, files } = result;
  const data = hasSchema ? result.data : undefined;
  if (!images && !files) {
    if (data === undefined) return text;
    if (!isParts(data) && !isHolder(data) && renderValue(data) === text) return data;
  }
  return {
    text,
    images: images ?? [],
    ...(files && { files }),
    ...(data !== undefined && { data }),
  };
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
  const attached = [...output.images, ...(output.files ?? [])];
  if (attached.length === 0) return { type: 'text', value: output.text };
  const parts = attached.map((part) => {
    const { type, mediaType, data } = part;
    if (!isHeld) return { type: 'media', mediaType, data };
    const named = part.type === 'file' && part.name !== undefined && { filename: part.name };
    if (!takesFiles()) return { type: `${type}-data`, mediaType, data, ...named };
    return { type: 'file', mediaType, data: { type: 'data', data }, ...named };
  });
  return { type: 'content', value: [{ type: 'text', text: output.text }, ...parts] };
}

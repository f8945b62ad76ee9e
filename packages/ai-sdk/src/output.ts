import type { ToolResultPart } from 'ai' with { 'resolution-mode': 'import' };
import {
  type ImagePart,
  ToolExecutionError,
  type ToolFailure,
  type ToolReturn,
} from '../../core/src';

/** The AI SDK stores it and streams it to browsers, so it holds only what the model may see. */
export type Output = string | { text: string; images: ImagePart[] };

/** The AI SDK shows the model a thrown error as a string, which must be the registry's wording. */
class WordedError extends ToolExecutionError {
  constructor(result: ToolFailure) {
    super(result);
    this.message = result.resultForLlm;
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

export function toModelOutput(output: Output): ToolResultPart['output'] {
  if (typeof output === 'string') return { type: 'text', value: output };
  const files = output.images.map(({ mediaType, data }) => ({
    type: 'file' as const,
    mediaType,
    data: { type: 'data' as const, data },
  }));
  return { type: 'content', value: [{ type: 'text', text: output.text }, ...files] };
}

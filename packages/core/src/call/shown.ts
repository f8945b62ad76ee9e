// For doors that pass a result out of the program, where only what a model may read can go.
import { withoutErrorLabel } from '../support/text';
import type { ToolFailure, ToolReturn } from '../types/tool-return';
import { renderValue } from './render-value';

const wholeText = (result: ToolReturn) => result.fullText ?? result.resultForLlm;

/** If `formatError` or an interceptor reworded a failure, its error keeps only the new words. */
export function withShownError(result: ToolFailure): ToolFailure {
  const { code, message } = result.error;
  const text = wholeText(result);
  if (text === `Error: ${message}` || text === message) return result;
  return { ...result, error: { code, message: withoutErrorLabel(text) } };
}

/** Follows one call, to tell the words that a tool chose for its value from a hook's rewording. */
export class Rewordings {
  /** The text that each `origin` first came with, since the tool's latest value. */
  readonly #firstTexts = new Map<unknown, string>();
  #ownMessage: string | undefined;

  /** The call's `onStep`. */
  readonly note = (result: ToolReturn, isToolsOwn: boolean): void => {
    if (isToolsOwn) {
      this.#firstTexts.clear();
      this.#ownMessage = result.error?.message;
    }
    if (!this.#firstTexts.has(result.origin)) {
      this.#firstTexts.set(result.origin, wholeText(result));
    }
  };

  /** The result without what its text has stopped showing. */
  conceal(result: ToolReturn): ToolReturn {
    const text = wholeText(result);
    const isKept = text.includes(this.#firstTexts.get(result.origin) ?? text);
    if (result.ok) {
      return isKept || shows(text, result.origin) ? result : { ...result, origin: text };
    }
    if (isKept && result.error.message === this.#ownMessage) return result;
    return { ...withShownError(result), origin: isKept ? result.origin : undefined };
  }
}

function shows(text: string, value: unknown): boolean {
  try {
    return text.includes(renderValue(value));
  } catch {
    return false;
  }
}

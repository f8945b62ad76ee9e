import type { Layout, Model, ModelReply, ModelRequest, PromptFamily } from '../../../core/src';
import type { Outcome } from './result';
import type { RunSpan } from './span';

export interface Asking extends Pick<ModelRequest, 'messages' | 'tools'> {
  model: Model;
  llm: {
    family: PromptFamily;
    layout: Layout;
    maxTraceChars: number;
    maxContextChars?: number | undefined;
  };
}

/** Hears of every think of a run, and of the end of each of its chains. */
export interface RunWatcher {
  /**
   * Gives the function to call with the reply, or with nothing if there is none. `isUntouched` says
   * that no tool can have edited a message in place.
   */
  asking(span: RunSpan, step: Asking, isUntouched: boolean): (reply?: ModelReply) => void;
  ended(span: RunSpan, outcome: Outcome, signal: AbortSignal): void;
}

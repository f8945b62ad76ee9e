import {
  type AssistantMessage,
  type Message,
  messageOf,
  newMessageId,
  type Usage,
  type WebSource,
} from '../../../core/src';
import type { Checkpoint, SavedRun } from './checkpoint';
import type { PendingCall } from './decisions';

/**
 * How a run ended.
 *
 * - `succeeded`: the model answered, a tool ended the run, or `stopWhen` did.
 * - `failed`: the model threw, refused, or was cut off before any answer; a prompt broke its
 *   protocol; a store failed; or `maxThinkTimes`, the budget or the room ran out.
 * - `aborted`: the signal aborted, or a tool threw `UserInterruptError`. Sub-chains end too, at
 *   once, even if a tool or the model ignores the signal.
 * - `paused`: an interceptor gave `approval_required`, or an external tool waits for its answer.
 */
export type RunState = 'succeeded' | 'failed' | 'aborted' | 'paused';

/** How a run ended. */
export interface RunResult<Value = unknown> {
  state: RunState;
  /** The answer's text. For a typed answer, its JSON. */
  output?: string;
  /**
   * The validated answer of a chain with `output`, or what an `@EndsRun` tool gave. If the run
   * paused after that tool's call, it is the JSON form of what the model would have read. With
   * `output`, that tool gives a `value` only if it fits the schema.
   */
  value?: Value;
  /** Present when `stopWhen` ended the run. */
  stoppedBy?: 'stop_when';
  /** Present when the answer is only as much as the model's output limit allowed. */
  truncated?: true;
  /** Why it failed: the model's own error, for instance. A spent budget's `code` is `budget_exceeded`. */
  error?: Error & { code?: unknown };
  /** The input as a message. Its trace now holds this run's work. */
  input: Message;
  /** This run's exchanges, without its answer. After `resume`, only the trace is sure to have all. */
  intermediateMsgs: Message[];
  /** Summed over sub-chains. After `resume`, only what was spent since the pause. */
  usage: Usage;
  /** The pages that a provider's own web search found or cited, over sub-chains and pauses. */
  sources?: WebSource[];
  /** From `ParallelChains`: each child's result, in declared order. */
  results?: RunResult[];
  /** When paused: the calls that wait for a decision. */
  pending?: PendingCall[];
  /** When paused: JSON to pass to `resume`. */
  checkpoint?: Checkpoint;
}

/** A result on its way up, with what only the runtime needs. */
export interface Outcome extends RunResult {
  answer?: AssistantMessage;
  /** `value` as JSON, with nothing in it that was hidden from the model. */
  storedValue?: unknown;
  saved?: SavedRun;
  spanId?: string;
}

/** How a chain or a container ends, before its messages and usage are added. */
export type Ending = Omit<Outcome, 'input' | 'intermediateMsgs' | 'usage'>;

/** The ending of a container that words its own answer. */
export function answered(content: string): Ending {
  const id = newMessageId();
  const answer: AssistantMessage = { id, role: 'assistant', content, createdAt: Date.now() };
  return { state: 'succeeded', output: content, answer };
}

/** Turns what a run threw into its ending. */
export function endingFrom(signal: AbortSignal): (thrown: unknown) => Ending {
  return (thrown) =>
    signal.aborted ? { state: 'aborted' } : { state: 'failed', error: toError(thrown) };
}

export function toResult<Value>(outcome: Outcome): RunResult<Value> {
  const { answer, storedValue, saved, spanId, ...result } = outcome;
  return result as RunResult<Value>;
}

/** An error's `code`, if that is text. */
export function codeOf(error: RunResult['error']): string | undefined {
  return typeof error?.code === 'string' ? error.code : undefined;
}

export const noUsage = (): Usage => ({ inputTokens: 0, outputTokens: 0 });

export function addUsage(total: Usage, more: Partial<Usage> | undefined): Usage {
  if (!more) return total;
  total.inputTokens += more.inputTokens ?? 0;
  total.outputTokens += more.outputTokens ?? 0;
  if (more.cachedInputTokens !== undefined) {
    total.cachedInputTokens = (total.cachedInputTokens ?? 0) + more.cachedInputTokens;
  }
  return total;
}

export function toError(thrown: unknown): Error {
  const isError = typeof (thrown as Partial<Error> | null | undefined)?.message === 'string';
  return isError ? (thrown as Error) : new Error(messageOf(thrown), { cause: thrown });
}

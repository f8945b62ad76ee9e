import {
  channel,
  randomHex,
  type ToolErrorCode,
  unlessAborted,
  type Usage,
  type WebSource,
} from '../../../core/src';
import type { PendingCall } from './decisions';
import { codeOf, type Outcome, type RunResult, type RunState, toResult } from './result';

interface OfCall {
  callId: string;
  toolName: string;
  /** The id of its first `tool_call`, where a brain has shown the call under another. */
  ownCallId?: string;
}

interface OfDecidedCall extends OfCall {
  /** Present when the call had paused the run. */
  waitedFor?: 'approval' | 'result';
  /** Present when other calls of that pause have no decision yet. */
  othersWait?: true;
}

export type EventBody =
  | { type: 'text_delta'; text: string }
  /** The text of this think so far is void, and another attempt follows. */
  | { type: 'text_reset' }
  /** The provider searches the web itself. */
  | { type: 'web_search'; query: string }
  /** Pages that it found or cited, each once in a run. */
  | { type: 'sources'; sources: WebSource[] }
  | (OfDecidedCall & { type: 'tool_call'; arguments: unknown; isSubChain?: true })
  | (OfCall & { type: 'tool_progress'; text: string })
  | (OfDecidedCall & {
      type: 'tool_result';
      ok: boolean;
      text: string;
      /** For a tool with `returns`: the declared fields. */
      data?: unknown;
      /** Present when a reviewer edited them. */
      arguments?: unknown;
      decidedBy?: string;
      reason?: string;
      errorCode?: ToolErrorCode;
    })
  | (OfCall & PendingCall & { type: 'approval_required' })
  | {
      type: 'done';
      state: RunState;
      output?: string;
      /** The error's message. */
      error?: string;
      errorCode?: string;
      stoppedBy?: 'stop_when';
      usage: Usage;
      pending?: PendingCall[];
    };

/**
 * Plain JSON that is fit for a browser: no `deps`, no raw values, no stack, no checkpoint.
 *
 * | `type` | Fields, beside `chainName` and `spanId` |
 * | --- | --- |
 * | `text_delta` | `text` |
 * | `text_reset` | None. The text of this think so far is void, and another attempt follows. |
 * | `web_search` | The `query` of a provider's own search |
 * | `sources` | The pages that it found or cited, each once in a run |
 * | `tool_call` | `callId`, `toolName`, `arguments`, `isSubChain` |
 * | `tool_progress` | `callId`, `toolName`, and the `text` of a generator's value |
 * | `tool_result` | `callId`, `toolName`, `ok`, `text`, `reason`, `errorCode`, `decidedBy`, and `data` for a tool with `returns` |
 * | `approval_required` | `callId`, `toolName`, `arguments`, `reason`, and `kind: 'result'` for an external tool |
 * | `done` | `state`, `output`, `error` as a message, `errorCode`, `stoppedBy`, `usage`, `pending`. It comes once, last. |
 *
 * `approval_required` comes only once the run has paused, so you can resume from inside the loop.
 *
 * A decided call's `tool_call` and `tool_result` have `waitedFor`, which is `'approval'` or
 * `'result'`, and `othersWait` while the pause has undecided calls. An edited call's have the
 * `arguments` that ran. If `pending` showed a call under a new id, `ownCallId` is the id of its
 * first event.
 */
export type RunEvent = EventBody & { chainName: string; spanId: string };

export type Emit = (event: RunEvent) => Promise<void>;

/** The events of a run, which starts at the first read. Leaving early aborts it. */
export interface RunStream<Value = unknown> extends AsyncGenerator<RunEvent, void> {
  /** What `run` would have given, checkpoint included. It is set before `approval_required` and `done`. */
  readonly result: RunResult<Value> | undefined;
}

export function streamRun<Value>(
  chainName: string,
  parent: AbortSignal | undefined,
  start: (signal: AbortSignal, emit: Emit) => Promise<Outcome>,
): RunStream<Value> {
  const work = async (send: Emit, signal: AbortSignal) => {
    // These wait until the pause is complete and stored, so that a reader can act on one at once.
    const approvals: RunEvent[] = [];
    const emit: Emit = async (event) => {
      if (event.type === 'approval_required') approvals.push(event);
      // The run waits for its reader, but an abort does not.
      else await unlessAborted(send(asJson(event)), signal, () => undefined);
    };
    const outcome = await start(signal, emit);
    const result = (stream.result = toResult<Value>(outcome));
    if (result.state === 'paused') for (const event of approvals) await send(asJson(event));
    const { state, output, stoppedBy, usage, pending, spanId = randomHex(8) } = outcome;
    const cause = { error: result.error?.message, errorCode: codeOf(result.error) };
    const ending = { state, output, ...cause, stoppedBy, usage, pending };
    await send(asJson({ type: 'done', ...ending, chainName, spanId }));
  };
  const stream = Object.assign(channel(parent, work, { waitOnLeave: true }), {
    result: undefined as RunResult<Value> | undefined,
  });
  return stream;
}

const asJson = (event: RunEvent) => JSON.parse(JSON.stringify(event)) as RunEvent;

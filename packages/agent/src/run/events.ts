import { channel, type ToolErrorCode, unlessAborted, type Usage } from '../../../core/src';
import type { PendingCall } from './checkpoint';
import type { RunResult, RunState } from './result';

export type EventBody =
  | { type: 'text_delta'; text: string }
  | { type: 'tool_call'; callId: string; toolName: string; arguments: unknown }
  | { type: 'tool_progress'; callId: string; toolName: string; text: string }
  | {
      type: 'tool_result';
      callId: string;
      toolName: string;
      ok: boolean;
      text: string;
      reason?: string;
      errorCode?: ToolErrorCode;
    }
  | ({ type: 'approval_required' } & PendingCall)
  | {
      type: 'done';
      state: RunState;
      output?: string;
      /** The error's message. */
      error?: string;
      usage: Usage;
      pending?: PendingCall[];
    };

/** Plain JSON that is fit for a browser: no `deps`, no raw values, no stack, no checkpoint. */
export type RunEvent = EventBody & { chainName: string; spanId: string };

export type Emit = (event: RunEvent) => Promise<void>;

/** The events of a run, which starts at the first read. Leaving early aborts it. */
export interface RunStream extends AsyncGenerator<RunEvent, void> {
  /** What `run` would have given, checkpoint included. It is set before `approval_required` and `done`. */
  readonly result: RunResult | undefined;
}

export function streamRun(
  chainName: string,
  parent: AbortSignal | undefined,
  start: (signal: AbortSignal, emit: Emit) => Promise<{ result: RunResult; spanId: string }>,
): RunStream {
  const work = async (send: Emit, signal: AbortSignal) => {
    // These wait until the pause is complete and stored, so that a reader can act on one at once.
    const approvals: RunEvent[] = [];
    const emit: Emit = async (event) => {
      if (event.type === 'approval_required') approvals.push(event);
      // The run waits for its reader, but an abort does not.
      else await unlessAborted(send(asJson(event)), signal, () => undefined);
    };
    const { result, spanId } = await start(signal, emit);
    stream.result = result;
    if (result.state === 'paused') for (const event of approvals) await send(asJson(event));
    const { state, output, usage, pending } = result;
    const error = result.error?.message;
    await send(asJson({ type: 'done', state, output, error, usage, pending, chainName, spanId }));
  };
  const stream = Object.assign(channel(parent, work, { waitOnLeave: true }), {
    result: undefined as RunResult | undefined,
  });
  return stream;
}

const asJson = (event: RunEvent) => JSON.parse(JSON.stringify(event)) as RunEvent;

import type { Message, MessageToolCall, ToolReturn } from '../../../core/src';
import type { PendingCall } from '../run/checkpoint';
import type { EventBody } from '../run/events';
import type { RunScope } from '../run/scope';
import { recorder, type RunSpan } from '../run/span';
import type { CallOutcome } from './suspension';

/** Tells the store and the stream's reader what a batch does. A plain run has neither, and no reporter. */
export class BatchReporter {
  /** A failed save lets the calls under way finish, starts no other, and then fails the chain. */
  failure: { error: unknown } | undefined;

  constructor(
    private readonly scope: RunScope,
    private readonly span: RunSpan,
  ) {}

  save(message: Message): Promise<void> | undefined {
    return this.scope.saveStep?.(recorder(this.span, 'doing')(message)).catch((error: unknown) => {
      this.failure ??= { error };
    });
  }

  called({ id: callId, name: toolName, arguments: args }: MessageToolCall) {
    return this.#emit({ type: 'tool_call', callId, toolName, arguments: args });
  }

  /** What takes the values of a generator, if anybody reads them. */
  progressOf({ id: callId, name: toolName }: MessageToolCall) {
    if (!this.scope.emit) return undefined;
    return ({ resultForLlm: text }: ToolReturn) =>
      this.#emit({ type: 'tool_progress', callId, toolName, text });
  }

  private answered({ id: callId, name: toolName }: MessageToolCall, result: ToolReturn) {
    const { ok, resultForLlm: text, meta, error } = result;
    const details = { ok, text, reason: meta.reason, errorCode: error?.code };
    return this.#emit({ type: 'tool_result', callId, toolName, ...details });
  }

  /** Saves a call's result, and then tells of it, or of the approval that it waits for. */
  async settled(call: MessageToolCall, message: Message, { result, suspension }: CallOutcome) {
    await this.save(message);
    if (suspension === undefined) await this.answered(call, result);
    else if (suspension.kind === 'approval') await this.held(suspension.pending);
  }

  held(pending: PendingCall) {
    return this.#emit({ type: 'approval_required', ...pending });
  }

  #emit(event: EventBody): Promise<void> | undefined {
    return this.scope.emit?.({ ...event, chainName: this.span.name, spanId: this.span.id });
  }
}

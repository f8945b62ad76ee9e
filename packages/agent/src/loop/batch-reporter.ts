import type { Message, MessageToolCall, ToolReturn } from '../../../core/src';
import type { PendingCall } from '../run/decisions';
import type { EventBody } from '../run/events';
import type { RunScope } from '../run/scope';
import { recorder, type RunSpan } from '../run/span';
import type { Toolset } from '../toolset/toolset';
import type { CallOutcome } from './suspension';
import type { Verdict } from './verdict';

type CallEvent = Extract<EventBody, { callId: string }>;

/** Tells the store and the stream's reader what a batch does. A plain run has neither, and no reporter. */
export class BatchReporter {
  /** A failed save lets the calls under way finish, starts no other, and then fails the chain. */
  failure: { error: unknown } | undefined;

  constructor(
    private readonly scope: RunScope,
    private readonly span: RunSpan,
    private readonly tools: Toolset,
  ) {}

  save(message: Message): Promise<void> | undefined {
    return this.scope.saveStep?.(recorder(this.span, 'doing')(message)).catch((error: unknown) => {
      this.failure ??= { error };
    });
  }

  called({ id: callId, name: toolName, arguments: args }: MessageToolCall, verdict?: Verdict) {
    const isSubChain = this.tools.isSubChain(toolName) || undefined;
    const details = { arguments: args, isSubChain, ...(verdict && this.#waited(verdict)) };
    return this.#emit({ type: 'tool_call', callId, toolName, ...details });
  }

  /** What takes the values of a generator, if anybody reads them. */
  progressOf({ id: callId, name: toolName }: MessageToolCall) {
    if (!this.scope.emit) return undefined;
    return ({ resultForLlm: text }: ToolReturn) =>
      this.#emit({ type: 'tool_progress', callId, toolName, text });
  }

  /** Saves a call's result, and then tells of it, or of the decision that it waits for. */
  async settled(
    { call, verdict }: { call: MessageToolCall; verdict?: Verdict | undefined },
    message: Message,
    { result, suspension }: CallOutcome,
  ) {
    await this.save(message);
    if (suspension === undefined) await this.#answered(call, result, verdict);
    else if (suspension.kind === 'decision') await this.held(suspension.pending);
  }

  held(pending: PendingCall) {
    return this.#emit({ type: 'approval_required', ...pending });
  }

  #answered(
    { id: callId, name: toolName }: MessageToolCall,
    result: ToolReturn,
    verdict?: Verdict,
  ) {
    const { ok, resultForLlm: text, data, meta, error } = result;
    const details = { ok, text, data, reason: meta.reason, errorCode: error?.code };
    const decided = verdict && {
      ...this.#waited(verdict),
      decidedBy: verdict.by,
      arguments: verdict.edited && (JSON.parse(verdict.edited) as unknown),
    };
    return this.#emit({ type: 'tool_result', callId, toolName, ...details, ...decided });
  }

  #waited({ waitedFor }: Verdict) {
    return { waitedFor, othersWait: this.scope.othersWait || undefined };
  }

  /** To a reader, `final_answer` is the run's answer and not a call. */
  #emit(event: CallEvent): Promise<void> | undefined {
    if (this.tools.isFinalAnswer(event.toolName)) return undefined;
    return this.scope.emit?.({ ...event, chainName: this.span.name, spanId: this.span.id });
  }
}

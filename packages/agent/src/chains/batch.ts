import {
  andThen,
  type AssistantMessage,
  type CallContext,
  failure,
  getOwn,
  mapLimited,
  type MaybePromise,
  type Message,
  type MessageToolCall,
  type ToolMessage,
  type ToolReturn,
  type Usage,
} from '../../../core/src';
import type { PendingCall, SavedRun } from '../run/checkpoint';
import type { EventBody } from '../run/events';
import { recorder, type RunScope, type RunSpan } from '../run/scope';
import { denied, HELD, isPlaceholder } from '../trace/pending';
import { callsOf, unknownResult } from '../trace/record';
import type { LiveIntermediate } from './intermediate';
import { resultMessage } from './result-message';
import { Delegation } from './sub-chains';
import type { Toolbox } from './toolbox';

/** The running chain, as its batches need it. */
export interface BatchHost {
  readonly input: Message;
  readonly live: Message[];
  readonly scope: RunScope;
  readonly span: RunSpan;
  readonly intermediate: LiveIntermediate;
  readonly toolbox: Toolbox;
  readonly usage: Usage;
}

/** A call that a pause left unfinished. */
export interface Waiting {
  callId: string;
  /** The approvals that it waits for: its own, its sub-chain's, or none if it waits its turn. */
  pending: PendingCall[];
  subChain?: SavedRun | undefined;
}

/** The calls of one reply. However it ends, each of them is left with exactly one result. */
export class Batch {
  readonly #calls: readonly MessageToolCall[];
  readonly #results: (ToolMessage | undefined)[];
  readonly #returns: (ToolReturn | undefined)[];
  #waiting: Map<string, Waiting> | undefined;
  /** Sub-chains run in order, each after this. */
  #lastSubChain: Promise<unknown> | undefined;
  #isSubChainPaused = false;
  #failure: { error: unknown } | undefined;

  constructor(
    private readonly host: BatchHost,
    private readonly asked: AssistantMessage,
  ) {
    this.#calls = callsOf(asked);
    this.#results = new Array(this.#calls.length);
    this.#returns = new Array(this.#calls.length);
  }

  /** Resolves to the calls that wait for approval. */
  async run(): Promise<Waiting[]> {
    const { scope, toolbox } = this.host;
    const [only, second] = this.#calls;
    try {
      if (scope.saveStep) await this.#save(this.asked);
      if (only && !second) await this.#answer(only, 0);
      else
        await mapLimited(this.#calls, toolbox.maxConcurrency, (call, at) => this.#answer(call, at));
    } catch (error) {
      this.#failure ??= { error };
    }
    return this.#close();
  }

  /** Answers every call without running it. */
  async refuse(message: string): Promise<void> {
    for (const [at, call] of this.#calls.entries()) {
      await this.#settle(call, at, notRun(call, 'invalid_json', message));
    }
    this.#close();
  }

  /** Takes the paused exchange's results back off the live messages, and finishes its calls. */
  async resume(waiting: Waiting[]): Promise<Waiting[]> {
    const { live, toolbox } = this.host;
    const earlier = live.splice(-this.#calls.length) as ToolMessage[];
    earlier.forEach((result, at) => (this.#results[at] = result));
    const byId = new Map(waiting.map((one) => [one.callId, one]));
    try {
      await mapLimited(this.#calls, toolbox.maxConcurrency, (call, at) => {
        const unfinished = byId.get(call.id);
        return unfinished && this.#decide(call, at, unfinished);
      });
    } catch (error) {
      this.#failure ??= { error };
    }
    return this.#close();
  }

  #decide(call: MessageToolCall, at: number, waiting: Waiting): MaybePromise<void> {
    const [own] = waiting.pending;
    if (own?.callId !== call.id) return this.#answer(call, at, waiting);
    const decision = getOwn(this.host.scope.decisions, call.id);
    if (decision === undefined) return this.#wait(waiting);
    if (decision.approved) return this.#answer(call, at, waiting, own);
    const why = decision.message ? `The reason given: ${decision.message}` : '';
    const text = denied(this.#results[at] as ToolMessage, why).content as string;
    return this.#settle(call, at, { ...notRun(call, 'denied', text), resultForLlm: text });
  }

  #answer(call: MessageToolCall, at: number, resumed?: Waiting, approval?: PendingCall) {
    const { scope, toolbox } = this.host;
    if (toolbox.isSubChain(call.name)) {
      const delegate = () =>
        this.#announceAndRun(call, at, resumed, () => this.#delegate(call, resumed));
      const done = (this.#lastSubChain ?? Promise.resolve()).then(delegate);
      this.#lastSubChain = done;
      return done;
    }
    if (scope.emit || scope.saveStep) {
      return this.#announceAndRun(call, at, resumed, () => this.#dispatch(call, approval));
    }
    return andThen(this.#dispatch(call, approval), (result) => this.#settle(call, at, result));
  }

  async #announceAndRun(
    call: MessageToolCall,
    at: number,
    resumed: Waiting | undefined,
    run: () => MaybePromise<ToolReturn>,
  ): Promise<void> {
    await this.#emit({
      type: 'tool_call',
      callId: call.id,
      toolName: call.name,
      arguments: call.arguments,
    });
    // What is stored says that this call has not run, which is about to stop being certain.
    if (resumed) await this.#save(unknownResult(this.asked, call.id));
    if (!this.#failure) await this.#settle(call, at, await run());
  }

  #dispatch(call: MessageToolCall, approval: PendingCall | undefined): MaybePromise<ToolReturn> {
    const { scope, span, intermediate, toolbox } = this.host;
    const options: CallContext = {
      intermediate,
      deps: scope.deps,
      signal: scope.cancellation.signal,
      parentSpan: span.link,
    };
    if (approval) Object.assign(options, { approved: true, approvedArguments: approval.arguments });
    if (scope.emit) {
      options.onProgress = ({ resultForLlm: text }) =>
        this.#emit({ type: 'tool_progress', callId: call.id, toolName: call.name, text });
    }
    return toolbox.dispatch(call, options);
  }

  async #delegate(call: MessageToolCall, resumed: Waiting | undefined): Promise<ToolReturn> {
    if (this.#isSubChainPaused) {
      this.#wait({ callId: call.id, pending: [] });
      return notRun(call, HELD, 'This waits for an earlier sub-chain, which is paused.');
    }
    // No signal: the sub-chain ends at once on an abort, and must first add its work to the trace.
    const delegation = new Delegation(this.host, resumed?.subChain);
    const options = { deps: delegation, parentSpan: this.host.span.link };
    const result = await this.host.toolbox.dispatch(call, options);
    const { saved, pending = [] } = delegation.outcome ?? {};
    if (saved) {
      this.#isSubChainPaused = true;
      this.#wait({ callId: call.id, pending, subChain: saved });
    }
    return result;
  }

  #settle(call: MessageToolCall, at: number, result: ToolReturn): MaybePromise<void> {
    const { scope } = this.host;
    const message = resultMessage(call.id, result);
    this.#results[at] = message;
    this.#returns[at] = result;
    const { toolName, arguments: args, reason } = result.meta;
    const errorCode = result.error?.code;
    if (errorCode === 'interrupted') scope.cancellation.abort(result.error?.cause);

    let event: EventBody | undefined;
    if (errorCode === 'approval_required') {
      const pending = { callId: call.id, toolName, arguments: args, ...(reason && { reason }) };
      this.#wait({ callId: call.id, pending: [pending] });
      event = { type: 'approval_required', ...pending };
    }
    if (!scope.emit && !scope.saveStep) return undefined;
    const { ok, resultForLlm: text } = result;
    if (!isPlaceholder(message)) {
      event = {
        type: 'tool_result',
        callId: call.id,
        toolName: call.name,
        ok,
        text,
        reason,
        errorCode,
      };
    }
    return this.#save(message).then(() => event && this.#emit(event));
  }

  #wait(waiting: Waiting): void {
    (this.#waiting ??= new Map()).set(waiting.callId, waiting);
  }

  /** A failed save lets the running calls finish, and then fails the chain. */
  async #save(message: Message): Promise<void> {
    const { scope, span } = this.host;
    try {
      await scope.saveStep?.(recorder(span, 'doing')(message));
    } catch (error) {
      this.#failure ??= { error };
    }
  }

  #emit(event: EventBody): MaybePromise<void> {
    const { scope, span } = this.host;
    return scope.emit?.({ ...event, chainName: span.name, spanId: span.id });
  }

  #close(): Waiting[] {
    const { live, intermediate, scope } = this.host;
    const isEnding =
      this.#failure !== undefined || (this.#waiting && scope.cancellation.signal.aborted);
    this.#calls.forEach((call, at) => {
      const result =
        this.#results[at] ??
        resultMessage(call.id, notRun(call, 'aborted', 'The run failed before this call ran.'));
      const isAbandoned = isEnding && isPlaceholder(result);
      live.push(isAbandoned ? denied(result, 'The run ended before anyone decided.') : result);
    });
    intermediate.currentToolOutput = this.#returns.filter((result) => result !== undefined);
    if (this.#failure) throw this.#failure.error;
    const waiting = this.#waiting;
    return waiting ? this.#calls.flatMap(({ id }) => waiting.get(id) ?? []) : [];
  }
}

function notRun(call: MessageToolCall, code: string, message: string): ToolReturn {
  return failure(
    { code, message },
    { toolName: call.name, callId: call.id, arguments: call.arguments },
  );
}

import {
  andThen,
  type AssistantMessage,
  type CallContext,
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
import type { RunScope, RunSpan } from '../run/scope';
import { denied, isPlaceholder, UNDECIDED } from '../trace/pending';
import { callsOf, kwargOf, unknownResult } from '../trace/record';
import { BatchReporter } from './batch-reporter';
import type { LiveIntermediate } from './intermediate';
import { notRun, resultMessage } from './result-message';
import { SubChainQueue } from '../toolset/sub-chain-queue';
import type { Toolbox } from '../toolset/toolset';

/** The running chain, as its batches need it. */
export interface BatchHost {
  readonly input: Message;
  readonly live: Message[];
  readonly scope: RunScope;
  readonly span: RunSpan;
  readonly intermediate: LiveIntermediate;
  readonly toolbox: Toolbox;
  readonly usage: Usage;
  readonly showsTraces: boolean;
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
  readonly #reporter: BatchReporter | undefined;
  #waiting: Map<string, Waiting> | undefined;
  #subChains: SubChainQueue | undefined;

  constructor(
    private readonly host: BatchHost,
    private readonly asked: AssistantMessage,
  ) {
    const { scope, span } = host;
    this.#calls = callsOf(asked);
    this.#results = new Array(this.#calls.length);
    this.#returns = new Array(this.#calls.length);
    if (scope.emit || scope.saveStep) this.#reporter = new BatchReporter(scope, span);
  }

  /** Resolves to the calls that wait for approval. */
  async run(): Promise<Waiting[]> {
    if (this.#reporter) await this.#reporter.save(this.asked);
    await this.#forEachCall((call, at) => this.#answer(call, at));
    return this.#close();
  }

  /** Answers every call without running it. */
  async refuse(message: string): Promise<void> {
    await this.#forEachCall((call, at) =>
      this.#perform(call, at, () => notRun(call, 'invalid_json', message)),
    );
    this.#close();
  }

  /** Takes the paused exchange's results back off the live messages, and finishes its calls. */
  async resume(waiting: Waiting[]): Promise<Waiting[]> {
    const { live } = this.host;
    const earlier = live.splice(live.indexOf(this.asked) + 1, this.#calls.length) as ToolMessage[];
    earlier.forEach((result, at) => (this.#results[at] = result));
    const byId = new Map(waiting.map((one) => [one.callId, one]));
    await this.#forEachCall((call, at) => {
      const unfinished = byId.get(call.id);
      if (unfinished === undefined) return undefined;
      const isOwnApproval =
        kwargOf(earlier[at] as ToolMessage, 'errorCode') === 'approval_required';
      return isOwnApproval
        ? this.#decide(call, at, unfinished)
        : this.#answer(call, at, unfinished);
    });
    return this.#close();
  }

  #forEachCall(work: (call: MessageToolCall, at: number) => MaybePromise<void>) {
    const only = this.#calls.length === 1 ? this.#calls[0] : undefined;
    return only ? work(only, 0) : mapLimited(this.#calls, this.host.toolbox.maxConcurrency, work);
  }

  #decide(call: MessageToolCall, at: number, waiting: Waiting): MaybePromise<void> {
    const decision = getOwn(this.host.scope.decisions, call.id);
    if (decision?.approved) return this.#answer(call, at, waiting);
    if (decision === undefined) {
      this.#wait(waiting);
      return this.#reporter?.held(waiting.pending[0] as PendingCall);
    }
    const why = decision.message ? `The reason given: ${decision.message}` : '';
    const text = denied(this.#results[at] as ToolMessage, why).content as string;
    return this.#settle(call, at, { ...notRun(call, 'denied', text), resultForLlm: text });
  }

  #answer(call: MessageToolCall, at: number, resumed?: Waiting): MaybePromise<void> {
    if (!this.host.toolbox.isSubChain(call.name)) {
      return this.#perform(call, at, () => this.#dispatch(call, resumed?.pending[0]), resumed);
    }
    const queue = (this.#subChains ??= new SubChainQueue(this.host, (one) => this.#wait(one)));
    return queue.inTurn(() =>
      this.#perform(call, at, () => queue.run(call, resumed?.subChain), resumed),
    );
  }

  #perform(
    call: MessageToolCall,
    at: number,
    run: () => MaybePromise<ToolReturn>,
    resumed?: Waiting,
  ): MaybePromise<void> {
    const reporter = this.#reporter;
    if (!reporter) return andThen(run(), (result) => this.#settle(call, at, result));
    return (async () => {
      await reporter.called(call);
      // What is stored says that this call has not run, which is about to stop being certain.
      if (resumed) await reporter.save(unknownResult(this.asked, call.id));
      if (!reporter.failure) await this.#settle(call, at, await run());
    })();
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
    if (scope.emit) options.onProgress = (value) => this.#reporter?.progressed(call, value);
    return toolbox.dispatch(call, options);
  }

  #settle(call: MessageToolCall, at: number, result: ToolReturn): MaybePromise<void> {
    const { scope, showsTraces } = this.host;
    const message = resultMessage(call.id, result, showsTraces);
    this.#results[at] = message;
    this.#returns[at] = result;
    const expanded = kwargOf(message, 'expanded');
    if (expanded !== undefined) scope.expanded = [expanded, ...scope.expanded];
    if (result.error?.code === 'interrupted') scope.cancellation.abort(result.error.cause);
    const pending = result.error?.code === 'approval_required' && toPending(call, result);
    if (pending) this.#wait({ callId: call.id, pending: [pending] });

    const reporter = this.#reporter;
    return reporter?.save(message).then(() => {
      if (pending) return reporter.held(pending);
      return isPlaceholder(message) ? undefined : reporter.answered(call, result);
    });
  }

  #wait(waiting: Waiting): void {
    (this.#waiting ??= new Map()).set(waiting.callId, waiting);
  }

  #close(): Waiting[] {
    const { live, intermediate, scope } = this.host;
    const failure = this.#reporter?.failure;
    const waiting = this.#waiting;
    const isEnding = failure ?? (waiting && scope.cancellation.signal.aborted);
    const results = this.#calls.map((call, at) => {
      const result =
        this.#results[at] ??
        resultMessage(call.id, notRun(call, 'aborted', 'The run failed before this call ran.'));
      return isEnding && isPlaceholder(result) ? denied(result, UNDECIDED) : result;
    });
    insertResults(live, this.asked, results);
    intermediate.currentToolOutput = this.#returns.filter((result) => result !== undefined);
    if (failure) throw failure.error;
    return waiting ? this.#calls.flatMap(({ id }) => waiting.get(id) ?? []) : [];
  }
}

function toPending({ id: callId }: MessageToolCall, { meta }: ToolReturn): PendingCall {
  const { toolName, arguments: args, reason } = meta;
  return { callId, toolName, arguments: args, ...(reason && { reason }) };
}

/** A tool may have added to the live messages, or removed the very call that it answers. */
function insertResults(live: Message[], asked: AssistantMessage, results: ToolMessage[]): void {
  const at = live.findLastIndex(({ id }) => id === asked.id);
  if (at < 0) live.push(asked);
  const added = at >= 0 && at < live.length - 1 ? live.splice(at + 1) : undefined;
  for (const message of added ? [...results, ...added] : results) live.push(message);
}

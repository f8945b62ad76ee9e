import {
  isThenable,
  type MaybePromise,
  type Message,
  preview,
  ToolRegistry,
  ToolView,
} from '../../../core/src';
import type { LLM } from '../request/llm';
import { RequestBuilder, type SavedRequests } from '../request/request-builder';
import { orAbort } from '../run/abort';
import type { SavedRun } from '../run/checkpoint';
import { addUsage, type Ending, endingFrom, noUsage, type Outcome } from '../run/result';
import type { RunScope } from '../run/scope';
import { recorder, type RunSpan } from '../run/span';
import type { SubChains } from '../toolset/sub-chains';
import { Toolset } from '../toolset/toolset';
import { takeSpan, traceOf } from '../trace/record';
import { askModel, type Step } from './ask';
import { Batch } from './batch';
import { ABORTED, endingOf, tooManyThinks } from './ending';
import { Intermediate } from './intermediate';
import { Journal } from './journal';
import { readReply, type Reply } from './reply';
import { auditUndecided } from './result-message';
import type { RunningChain } from './running-chain';
import {
  restoreSuspension,
  type SavedSuspension,
  saveSuspension,
  type Suspension,
} from './suspension';

export interface ChainSetup {
  llm: LLM<never>;
  toolsFor(deps: unknown): MaybePromise<ToolView<never> | undefined>;
  maxThinkTimes: number;
  subChains?: SubChains;
}

export interface SavedChain extends SavedRun {
  /** The journal's view. The journal itself is in the input's trace. */
  live: Message[];
  thinkTimes: number;
  waiting: SavedSuspension[];
  foundTools: string[];
  requests: SavedRequests;
}

const CUT_OFF = 'The reply was cut off, so this call was not run. Make it again, with less text.';

const NO_TOOLS = new ToolRegistry();

export function requireTools(given: unknown): ToolView<never> {
  const tools = given ?? NO_TOOLS;
  if (tools instanceof ToolView) return tools;
  throw new TypeError(`A chain's tools function must give a registry, but gave ${preview(tools)}.`);
}

/** One run of one chain: plan a step, ask, act and decide, until there is an ending. */
export class ChainRun implements RunningChain {
  readonly intermediate: Intermediate;
  readonly journal: Journal;
  readonly usage = noUsage();
  readonly showsTraces: boolean;
  readonly #requests: RequestBuilder;

  constructor(
    private readonly setup: ChainSetup,
    readonly input: Message,
    readonly scope: RunScope,
    readonly span: RunSpan,
    private readonly saved: SavedChain | undefined,
  ) {
    const { conversation, additionalInfo } = scope;
    const context = { currentInput: input, conversation, intermediateMsgs: saved?.live ?? [] };
    this.intermediate = new Intermediate(context, additionalInfo, saved?.thinkTimes ?? 0);
    // A pause put the journal in the trace. A record is in one or the other, and never both.
    this.journal = new Journal(context, saved ? takeSpan(input, span.id) : []);
    this.showsTraces = setup.llm.maxTraceChars > 0;
    const state = { context, additionalInfo };
    this.#requests = new RequestBuilder(setup.llm, state, scope, saved?.requests);
  }

  /** The single exit: however the loop ends, the journal joins the trace here, once. */
  async perform(): Promise<Outcome> {
    const ending = await this.#loop().catch(endingFrom(this.scope.cancellation.signal));
    const { input, journal, usage } = this;
    const records = traceOf(input)?.records;
    const toRecord = recorder(this.span, ending.state);
    if (records) for (const message of journal.messages()) records.push(toRecord(message));
    return { ...ending, input, intermediateMsgs: journal.view, usage };
  }

  async #loop(): Promise<Ending> {
    const { saved } = this;
    if (this.#isAborted && !saved) return ABORTED;
    // If the tools cannot be had, a resume fails before anything is saved, and its pause stays good.
    const { deps, cancellation } = this.scope;
    const given = this.setup.toolsFor(deps);
    const tools = this.#toolsetOf(
      isThenable(given) ? await orAbort(given, cancellation.signal) : given,
    );
    let ending = saved && this.#decide(tools, await this.#resume(tools, saved));
    while (!ending) {
      if (tools.needsAccessCheck) await orAbort(tools.checkAccess(deps), cancellation.signal);
      const step = this.#plan(tools);
      const reply = await this.#ask(step);
      const suspensions = await this.#act(tools, reply);
      ending = endingOf(reply) ?? this.#decide(tools, suspensions);
    }
    return ending;
  }

  #toolsetOf(given: unknown): Toolset {
    const { setup, scope } = this;
    const own = requireTools(given);
    const sources = { own, subChains: setup.subChains?.tools, shared: scope.sharedTools };
    return new Toolset(sources, this.intermediate, this.saved?.foundTools);
  }

  /** Chooses what the model is offered and shown. */
  #plan(tools: Toolset): Step {
    const offer = tools.offer();
    const { hasLentContext } = this.intermediate;
    if (hasLentContext) this.journal.keepRewrites();
    const messages = this.#requests.next(offer, !hasLentContext);
    return { llm: this.setup.llm, tools: offer.schemas, messages };
  }

  async #ask(step: Step): Promise<Reply> {
    this.intermediate.thinkTimes++;
    const reply = await askModel(this, step);
    addUsage(this.usage, reply.usage);
    return readReply(reply, this.scope.callIds);
  }

  /** Answers the reply's calls, and gives those that must wait. */
  #act(tools: Toolset, { message, finish }: Reply): Promise<Suspension[]> {
    if (!message.toolCalls) return Promise.resolve([]);
    this.journal.open(message);
    const batch = new Batch(this, tools, message);
    if (finish === 'stop') return batch.run();
    return batch.refuse(finish === 'length' ? CUT_OFF : 'The reply was refused.');
  }

  /** Between two thinks: gives an ending, or nothing to think again. */
  #decide(tools: Toolset, suspensions: Suspension[]): Ending | undefined {
    const { maxThinkTimes } = this.setup;
    if (this.#isAborted) return ABORTED;
    if (suspensions.length > 0) return this.#pause(tools, suspensions);
    if (this.intermediate.thinkTimes < maxThinkTimes) return undefined;
    return tooManyThinks(this.span.name, maxThinkTimes);
  }

  #pause(tools: Toolset, suspensions: Suspension[]): Ending {
    this.scope.onLapse.push(() => auditUndecided(tools, suspensions, this.scope));
    const waiting = suspensions.map(saveSuspension);
    const saved: SavedChain = {
      kind: 'chain',
      name: this.span.name,
      spanId: this.span.id,
      live: this.journal.view,
      thinkTimes: this.intermediate.thinkTimes,
      waiting,
      foundTools: tools.foundNames(),
      requests: this.#requests.save(),
    };
    return { state: 'paused', pending: waiting.flatMap(({ pending }) => pending), saved };
  }

  /** Finishes the act that a pause broke off. */
  #resume(tools: Toolset, { waiting }: SavedChain): Promise<Suspension[]> {
    const { asked, results } = this.journal.reopen(waiting[0]?.callId);
    return new Batch(this, tools, asked).resume(results, waiting.map(restoreSuspension));
  }

  get #isAborted(): boolean {
    return this.scope.cancellation.signal.aborted;
  }
}

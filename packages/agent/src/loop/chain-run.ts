import {
  andThen,
  type BoundTool,
  isThenable,
  type MaybePromise,
  type Message,
  messageOf,
  type ModelReply,
  type Usage,
} from '../../../core/src';
import { RequestBuilder } from '../request/request-builder';
import { orAbort } from '../run/abort';
import { addUsage, type Ending, endingFrom, noUsage, type Outcome } from '../run/result';
import type { RunScope } from '../run/scope';
import { recorder, type RunSpan } from '../run/span';
import { FINAL_ANSWER } from '../toolset/final-answer';
import { Toolset } from '../toolset/toolset';
import { takeSpan, traceOf } from '../trace/record';
import { askModel, isUnreadableCall, type Step } from './ask';
import { Batch } from './batch';
import { Bounds } from './bounds';
import { type ChainSetup, requireTools, type SavedChain } from './chain-setup';
import { concludeFromText, Conclusion, correction, type SavedConclusion } from './conclusion';
import { ABORTED, refused, stopped, textAnswer, tooManyThinks } from './ending';
import { Intermediate } from './intermediate';
import { Journal } from './journal';
import { readReply, type Reply } from './reply';
import { auditUndecided } from './result-message';
import type { RunningChain } from './running-chain';
import { type ChainStep, checkPlan, type StepPlan } from './step-hooks';
import { restoreSuspension, saveSuspension, type Suspension } from './suspension';

const CUT_OFF = 'The reply was cut off, so this call was not run. Make it again, with less text.';
const UNREADABLE =
  'Your last reply had a tool call that could not be read, so nothing ran. ' +
  'Reply again. Call only a tool that is offered, with valid JSON for its arguments.';
const REFUSED = 'The reply was refused.';

/** One run of one chain: plan a step, ask, act and decide, until there is an ending. */
export class ChainRun implements RunningChain {
  readonly intermediate: Intermediate;
  readonly journal: Journal;
  readonly usage = noUsage();
  readonly showsTraces: boolean;
  readonly #requests: RequestBuilder;
  readonly #bounds: Bounds | undefined;
  #lastBatch: Batch | undefined;
  /** The last reply was sent back, as it was no valid answer. */
  #wasCorrected = false;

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
    const { maxContextChars, summarizer } = setup.llm;
    if (maxContextChars < Infinity) this.#bounds = new Bounds(this, context, summarizer);
    this.#requests = new RequestBuilder(setup.llm, state, scope, saved?.requests, this.#bounds);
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

  /** Counts what a model has used for this chain. */
  spend(usage: Partial<Usage> | undefined): void {
    addUsage(this.usage, usage);
    this.span.account?.addTokens(usage);
  }

  async #loop(): Promise<Ending> {
    const { saved, setup } = this;
    if (this.#isAborted && !saved) return ABORTED;
    // If the tools cannot be had, a resume fails before anything is saved, and its pause stays good.
    const { deps } = this.scope;
    const given = setup.toolsFor(deps);
    const tools = this.#toolsetOf(isThenable(given) ? await this.#orAbort(given) : given);
    if (this.#bounds) this.#bounds.tools = tools;
    let ending = saved && (await this.#resume(tools, saved));
    while (!ending) {
      const limit = this.#limit();
      if (limit) return limit;
      if (tools.needsAccessCheck) await this.#orAbort(tools.checkAccess(deps));
      const step = this.#plan(tools, setup.prepareStep && (await this.#prepare()));
      const reply = await this.#ask(isThenable(step) ? await step : step);
      const decided = reply && this.#act(tools, reply);
      ending = isThenable(decided) ? await decided : decided;
    }
    return ending;
  }

  #toolsetOf(given: unknown): Toolset {
    const { setup, scope, span } = this;
    const sources = {
      chainName: span.name,
      own: requireTools(given),
      subChains: setup.subChains?.tools,
      shared: scope.sharedTools,
      lookback: this.#bounds?.lookback,
      answer: setup.finalAnswer,
    };
    return new Toolset(sources, this.intermediate, this.saved?.foundTools);
  }

  /** The ending of a run that may not think again. */
  #limit(): Ending | undefined {
    const { maxThinkTimes, finalAnswer } = this.setup;
    const { account, name } = this.span;
    const error = account?.admitThink();
    if (error) return { state: 'failed', error };
    if (this.intermediate.thinkTimes < maxThinkTimes) return undefined;
    return tooManyThinks(name, maxThinkTimes, finalAnswer !== undefined);
  }

  async #prepare(): Promise<StepPlan> {
    const step = this.#standing(this.intermediate.thinkTimes + 1);
    return checkPlan(this.span.name, await this.#orAbort(this.setup.prepareStep?.(step)));
  }

  /** Chooses what the model is offered and shown. */
  #plan(tools: Toolset, plan: StepPlan | undefined): MaybePromise<Step> {
    const { llm, finalAnswer } = this.setup;
    let toolChoice = plan?.toolChoice ?? (this.#wasCorrected ? 'required' : undefined);
    // "Call no more tools" means "answer", which here takes a call.
    if (finalAnswer && toolChoice === 'none') toolChoice = { name: FINAL_ANSWER };
    const offer = tools.offer(plan && { tools: plan.tools, toolChoice });
    const { hasLentContext } = this.intermediate;
    if (hasLentContext) this.journal.keepRewrites();
    const { logger } = tools;
    return andThen(this.#requests.next(offer, !hasLentContext), (messages) => ({
      llm,
      model: plan?.model ?? llm.model,
      tools: offer.schemas,
      toolChoice,
      messages,
      logger,
    }));
  }

  /** Gives nothing if the model has been told to reply again. */
  async #ask(step: Step): Promise<Reply | undefined> {
    // A parallel chain may have spent the budget while this step was prepared.
    const refusal = this.span.account?.admitThink();
    if (refusal) throw refusal;
    this.intermediate.thinkTimes++;
    this.#wasCorrected = false;
    let reply: ModelReply;
    try {
      reply = await askModel(this, step);
    } catch (error) {
      const isLast = this.intermediate.thinkTimes >= this.setup.maxThinkTimes;
      if (isLast || this.#isAborted || !isUnreadableCall(error)) throw error;
      step.logger?.warn(`${this.span.name} asks its model again: ${messageOf(error)}`);
      this.journal.open(correction(UNREADABLE));
      return undefined;
    }
    this.spend(reply.usage);
    this.span.account?.warnIfUncounted(reply.usage, step.logger);
    return readReply(reply, this.scope.callIds);
  }

  /** Answers the reply's calls. It gives an ending, or nothing to think again. */
  #act(tools: Toolset, reply: Reply): MaybePromise<Ending | undefined> {
    const { message, finish } = reply;
    if (!message.toolCalls) {
      if (finish === 'refused') return refused(reply);
      const { answerTool } = tools;
      return answerTool ? this.#readText(answerTool, reply) : textAnswer(reply);
    }
    this.journal.open(message);
    const batch = new Batch(this, tools, message);
    if (finish === 'refused') return batch.refuse(REFUSED).then(() => refused(reply));
    const acting = finish === 'stop' ? batch.run() : batch.refuse(CUT_OFF);
    return acting.then((suspensions) => this.#decide(tools, batch, suspensions));
  }

  async #readText(answerTool: BoundTool, reply: Reply): Promise<Ending | undefined> {
    const drawn = await this.#orAbort(concludeFromText(answerTool, reply));
    if (typeof drawn !== 'string') return drawn;
    const { name: chainName, id: spanId } = this.span;
    if (reply.text) {
      this.journal.open(reply.message);
      await this.scope.emit?.({ type: 'text_reset', chainName, spanId });
    }
    this.#correct(drawn);
    return undefined;
  }

  #correct(text: string): void {
    this.journal.open(correction(text));
    this.#wasCorrected = true;
  }

  /** After a batch: gives an ending, or nothing to think again. */
  #decide(
    tools: Toolset,
    batch: Batch,
    suspensions: Suspension[],
    earlier?: SavedConclusion,
  ): MaybePromise<Ending | undefined> {
    if (this.#isAborted) return ABORTED;
    const conclusion = new Conclusion(tools, this.intermediate.currentToolOutput, earlier);
    if (suspensions.length > 0) return this.#pause(tools, suspensions, conclusion);
    this.#lastBatch = batch;
    // A call that the budget refused leaves the work undone, whatever the others say.
    if (this.span.account?.refusal && !batch.wentAsAsked()) return undefined;
    return conclusion.isReached || this.setup.stopWhen ? this.#end(batch, conclusion) : undefined;
  }

  async #end(batch: Batch, conclusion: Conclusion): Promise<Ending | undefined> {
    const drawn =
      conclusion.isReached && (await this.#orAbort(conclusion.draw(batch.wentAsAsked())));
    if (typeof drawn === 'object') return drawn;
    const step = this.#standing(this.intermediate.thinkTimes);
    if (await this.#orAbort(this.setup.stopWhen?.(step))) return stopped(batch.asked);
    if (drawn) this.#correct(drawn);
    return undefined;
  }

  #standing(number: number): ChainStep<never> {
    const usage = addUsage({ ...this.usage }, this.saved?.usage);
    const lastResults = this.#lastBatch?.allResults() ?? [];
    return { number, deps: this.scope.deps as never, usage, lastResults };
  }

  #pause(tools: Toolset, suspensions: Suspension[], conclusion: Conclusion): Ending {
    this.scope.onLapse.push(() => auditUndecided(tools, suspensions, this.scope));
    const waiting = suspensions.map(saveSuspension);
    const { prepareStep, stopWhen } = this.setup;
    const saved: SavedChain = {
      kind: 'chain',
      name: this.span.name,
      spanId: this.span.id,
      live: this.journal.view,
      thinkTimes: this.intermediate.thinkTimes,
      waiting,
      foundTools: tools.foundNames(),
      requests: this.#requests.save(),
      conclusion: conclusion.save(),
      usage: (prepareStep ?? stopWhen) && addUsage({ ...this.usage }, this.saved?.usage),
    };
    return { state: 'paused', pending: waiting.flatMap(({ pending }) => pending), saved };
  }

  /** Finishes the act that a pause broke off. */
  async #resume(tools: Toolset, { waiting, conclusion }: SavedChain): Promise<Ending | undefined> {
    const { asked, results } = this.journal.reopen(waiting[0]?.callId);
    const batch = new Batch(this, tools, asked);
    const suspensions = await batch.resume(results, waiting.map(restoreSuspension));
    return this.#decide(tools, batch, suspensions, conclusion);
  }

  #orAbort<T>(work: MaybePromise<T>): Promise<T> {
    return orAbort(Promise.resolve(work), this.scope.cancellation.signal);
  }

  get #isAborted(): boolean {
    return this.scope.cancellation.signal.aborted;
  }
}

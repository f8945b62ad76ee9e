import {
  type AssistantMessage,
  type IntermediateResult,
  type Message,
  type ModelReply,
  type ToolView,
  unlessAborted,
} from '../../../core/src';
import { checkReply } from '../request/check-reply';
import type { LLM } from '../request/llm';
import { RequestBuilder, type SavedRequests } from '../request/request-builder';
import type { SavedRun } from '../run/checkpoint';
import { addUsage, noUsage, type Outcome, toError } from '../run/result';
import { recorder, type RunScope, type RunSpan } from '../run/scope';
import { callsOf, metaOf, traceOf } from '../trace/record';
import { Batch, type BatchHost, type Waiting } from './batch';
import { LiveIntermediate } from './intermediate';
import { toAssistantMessage } from './reply';
import type { SubChains } from '../toolset/sub-chains';
import { think } from './ask';
import { Toolbox } from '../toolset/toolset';

export interface ChainSetup {
  llm: LLM<never>;
  toolsFor(deps: unknown): ToolView<never> | undefined;
  maxThinkTimes: number;
  subChains?: SubChains;
}

export interface SavedChain extends SavedRun {
  live: Message[];
  thinkTimes: number;
  waiting: Waiting[];
  foundTools: string[];
  requests: SavedRequests;
}

type Ending = Omit<Outcome, 'input' | 'intermediateMsgs' | 'usage'>;

const CUT_OFF = 'The reply was cut off, so this call was not run. Make it again, with less text.';

/** One run of one chain. */
export class ChainRun implements BatchHost {
  readonly intermediate: LiveIntermediate;
  readonly toolbox: Toolbox;
  readonly usage = noUsage();
  readonly #context: IntermediateResult['context'];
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
    this.#context = context;
    this.intermediate = new LiveIntermediate(context, scope);
    this.intermediate.thinkTimes = saved?.thinkTimes ?? 0;
    this.toolbox = new Toolbox(setup, scope, saved?.foundTools);
    this.#requests = new RequestBuilder(
      setup.llm,
      { context, additionalInfo },
      scope,
      saved?.requests,
    );
  }

  get showsTraces(): boolean {
    return this.setup.llm.maxTraceChars > 0;
  }

  get live(): Message[] {
    return this.#context.intermediateMsgs;
  }

  /** The single exit: however the loop ends, its exchanges join the trace here, once. */
  async perform(): Promise<Outcome> {
    const ending = await this.#loop().catch((error: unknown): Ending =>
      this.#isAborted ? { state: 'aborted' } : { state: 'failed', error: toError(error) },
    );
    const { input, live, usage } = this;
    const records = traceOf(input)?.records;
    const toRecord = recorder(this.span, ending.state);
    if (records) for (const message of live) records.push(toRecord(message));
    return { ...ending, input, intermediateMsgs: live, usage };
  }

  async #loop(): Promise<Ending> {
    let waiting = this.saved ? await this.#resume(this.saved) : [];
    for (;;) {
      if (this.#isAborted) return { state: 'aborted' };
      if (waiting.length > 0) return this.#pause(waiting);
      if (this.intermediate.thinkTimes >= this.setup.maxThinkTimes) throw this.#tooManyThinks();

      const reply = await this.#think();
      if (this.#isAborted) return { state: 'aborted' };
      addUsage(this.usage, checkReply(reply).usage);
      const message = toAssistantMessage(reply, this.scope.callIds);
      const finish = reply.finish ?? 'stop';
      if (message.toolCalls) {
        this.live.push(message);
        const batch = new Batch(this, message);
        if (finish === 'stop') waiting = await batch.run();
        else await batch.refuse(finish === 'length' ? CUT_OFF : 'The reply was refused.');
      }
      if (!message.toolCalls || finish === 'refused') return toEnding(message, reply);
    }
  }

  get #isAborted(): boolean {
    return this.scope.cancellation.signal.aborted;
  }

  /** Resolves, to an empty reply, as soon as the run is aborted. */
  #think(): Promise<ModelReply> {
    const { emit, cancellation } = this.scope;
    const { signal } = cancellation;
    const offer = this.toolbox.offer();
    const messages = this.#requests.next(offer);
    this.intermediate.thinkTimes++;

    let hasStreamed = false;
    const onText =
      emit &&
      ((text: string) => {
        if (text === '' || signal.aborted) return;
        hasStreamed = true;
        void emit({ type: 'text_delta', text, chainName: this.span.name, spanId: this.span.id });
      });
    let reply = think(
      this.setup.llm,
      messages,
      { tools: offer.schemas, signal, onText },
      this.span.link,
    );
    if (onText) {
      reply = reply.then((whole) => {
        if (!hasStreamed) onText(checkReply(whole).text ?? '');
        return whole;
      });
    }
    return unlessAborted(reply, signal, () => ({}));
  }

  #resume({ waiting }: SavedChain): Promise<Waiting[]> {
    // The pause put this chain's messages in the trace. They are live again, and never both.
    const trace = traceOf(this.input);
    if (trace) trace.records = trace.records.filter((one) => metaOf(one).span_id !== this.span.id);
    // If the tools cannot be had, fail before anything is saved, so that the pause stays good.
    this.toolbox.offer();
    const asked = this.live.findLast((one) =>
      callsOf(one).some(({ id }) => id === waiting[0]?.callId),
    );
    return new Batch(this, asked as AssistantMessage).resume(waiting);
  }

  #pause(waiting: Waiting[]): Ending {
    const saved: SavedChain = {
      kind: 'chain',
      name: this.span.name,
      spanId: this.span.id,
      live: this.live,
      thinkTimes: this.intermediate.thinkTimes,
      waiting,
      foundTools: this.toolbox.foundNames(),
      requests: this.#requests.save(),
    };
    return { state: 'paused', pending: waiting.flatMap(({ pending }) => pending), saved };
  }

  #tooManyThinks(): Error {
    return new Error(
      `${this.span.name} gave no answer in ${this.setup.maxThinkTimes} model calls. ` +
        `Raise maxThinkTimes if the task needs more.`,
    );
  }
}

function toEnding(answer: AssistantMessage, { text, finish }: ModelReply): Ending {
  if (finish === 'refused') {
    return {
      state: 'failed',
      error: new Error(`The model refused to answer. ${text ?? ''}`.trim()),
    };
  }
  if (finish !== 'length') return { state: 'succeeded', output: text ?? '', answer };
  if (text) return { state: 'succeeded', output: text, truncated: true, answer };
  const message = 'The model reached its output limit before it answered. Raise that limit.';
  return { state: 'failed', error: new Error(message) };
}

import { type Message, remember } from '../../../core/src';
import { addUsage, codeOf, noUsage, type Outcome } from '../run/result';
import type { RunSpan } from '../run/span';
import { storedCause } from '../run/stored-cause';
import type { Asking, RunWatcher } from '../run/watcher';
import { metaOf } from '../trace/record';
import { type ChainFailure, type Think, type TurnOutcome, withThinks } from '../trace/turn-outcome';
import { RequestOutline } from './request-outline';

/** How many of the earlier turns an outline lists message by message. */
const LISTED_TURNS = 5;

interface Running {
  outline: RequestOutline;
  last?: Think;
}

/** Notes what a turn asks of models and how it ends, to be stored with its trace. */
export class TurnLog implements RunWatcher {
  readonly #thinks: Think[] = [];
  readonly #failures: ChainFailure[];
  readonly #running = new Map<string, Running>();
  readonly #firstListedId: string | undefined;
  /** The first chain to end with each error, or in each state, is where that began. */
  readonly #origins = new Map<unknown, string>();
  #lastChain = '';
  #interruption: unknown;
  /** How many thinks have gone to the store with a step. */
  #saved = 0;

  constructor(
    conversation: readonly Message[],
    private readonly keepsText: boolean,
    /** Of a turn that is resumed, or sent again. */
    private readonly earlier: TurnOutcome | undefined,
  ) {
    this.#failures = [...(earlier?.failures ?? [])];
    let turns = 0;
    const isFirstListed = ({ role }: Message) => role === 'user' && ++turns === LISTED_TURNS;
    this.#firstListedId = conversation.findLast(isFirstListed)?.id;
  }

  asking(
    span: RunSpan,
    { llm, model, messages, tools }: Asking,
    isUntouched: boolean,
  ): ReturnType<RunWatcher['asking']> {
    const chain = remember(this.#running, span.id, (): Running => ({
      outline: new RequestOutline(
        this.keepsText,
        this.#firstListedId,
        Number.isFinite(llm.maxContextChars),
      ),
    }));
    const pieces = chain.outline.next(messages, isUntouched);
    const think: Think = {
      ...placeOf(span),
      start: Date.now(),
      end: 0,
      ...(model.modelId !== undefined && { model: model.modelId }),
      family: llm.family,
      layout: llm.layout,
      maxTraceChars: Math.min(llm.maxTraceChars, Number.MAX_SAFE_INTEGER),
      ...(Number.isFinite(llm.maxContextChars) && { maxContextChars: llm.maxContextChars }),
      tools: tools.length,
      messages: messages.length,
      chars: chain.outline.chars,
      sent: JSON.stringify(pieces),
    };
    return (reply) => {
      think.end = Date.now();
      if (!reply) think.hasNoReply = true;
      else if (reply.usage) think.usage = addUsage(noUsage(), reply.usage);
      if (reply?.modelId) think.model = reply.modelId;
      this.#thinks.push((chain.last = think));
    };
  }

  ended(span: RunSpan, { state, error }: Outcome, signal: AbortSignal): void {
    const last = this.#running.get(span.id)?.last;
    if (last) last.ended = state;
    if (error && span.hasRecords) {
      const why = span.formatError ? {} : failureOf(error);
      this.#failures.push({ ...placeOf(span), end: Date.now(), ...why });
    }
    this.#running.delete(span.id);
    remember(this.#origins, error ?? state, () => span.name);
    if (span.hasRecords || this.#lastChain === '') this.#lastChain = span.name;
    this.#interruption = signal.reason;
  }

  /** The step, carrying the thinks that no step has carried yet, so that they outlast a crash. */
  onStep(step: Message): Message {
    const think = step.role === 'assistant' && this.#running.get(metaOf(step).span_id)?.last;
    if (think) think.replyId ??= step.id;
    const fresh = this.#thinks.slice(this.#saved);
    this.#saved = this.#thinks.length;
    return withThinks(step, fresh);
  }

  outcomeOf(outcome: Outcome): TurnOutcome {
    const { state, error, usage, answer, truncated, storedValue, stoppedBy } = outcome;
    const why = state === 'aborted' ? this.#interruption : undefined;
    const origin = state === 'succeeded' ? undefined : this.#origins.get(error ?? state);
    return {
      state,
      chain: origin ?? this.#lastChain,
      ...(error ? failureOf(error) : why !== undefined && { cause: storedCause(why) }),
      usage: addUsage(addUsage(noUsage(), this.earlier?.usage), usage),
      ...(answer && { answerId: answer.id }),
      ...(storedValue !== undefined && { value: storedValue }),
      ...(stoppedBy && { stoppedBy }),
      ...(truncated && { isTruncated: true }),
      thinks: [...(this.earlier?.thinks ?? []), ...this.#thinks],
      ...(this.#failures.length > 0 && { failures: [...this.#failures] }),
    };
  }
}

function placeOf({ id, name, callerId, callId }: RunSpan) {
  return { spanId: id, chain: name, ...(callId !== undefined && { callerId, callId }) };
}

function failureOf(error: Error): Pick<TurnOutcome, 'cause' | 'code'> {
  const code = codeOf(error);
  return { cause: storedCause(error), ...(code !== undefined && { code }) };
}

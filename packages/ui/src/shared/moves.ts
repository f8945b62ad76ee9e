import type { PendingCall, RunEvent, RunResult } from '../../../agent/src';
import { newMessageId } from '../../../core/src';
import { type Call, jsonOrText, showArguments, type Shown, showResult, UNFINISHED } from './shown';

/** One change to a page. Each protocol has its own words for it. */
export type Move =
  | { type: 'step' }
  | { type: 'text_start'; id: string; chainName: string }
  | { type: 'text'; id: string; text: string }
  | { type: 'text_end' | 'text_void'; id: string }
  /** For a call that waited, it comes again with the arguments that run. */
  | { type: 'call'; call: Call }
  | { type: 'progress'; id: string; text: string }
  | { type: 'result'; id: string; shown: Shown; wasRefused: boolean }
  | { type: 'held'; call: Call; pending: PendingCall }
  | { type: 'end'; state: 'succeeded' | 'paused' | 'aborted'; value?: unknown }
  | { type: 'failure'; text: string };

type Event<Type> = Extract<RunEvent, { type: Type }>;

/** Turns a run's events into moves, so that each text and call that begins also ends. */
export class Moves {
  /** The text that each chain is writing, by its span. */
  readonly #texts = new Map<string, string>();
  /** The calls with no result yet, and whether each is a sub-chain's. */
  readonly #open = new Map<string, boolean>();
  #needsStep = true;
  #endsWithText = false;
  /** A call that an earlier stream showed still waits. */
  #othersWait = false;

  *of(event: Exclude<RunEvent, { type: 'done' }>): Generator<Move> {
    if ('othersWait' in event && event.othersWait) this.#othersWait = true;
    switch (event.type) {
      case 'text_delta':
        return yield* this.#write(event, event.text);
      case 'text_reset':
        return yield* this.#endText(event.spanId, 'text_void');
      case 'tool_call':
        yield* this.#endText(event.spanId);
        // A call that waited goes on in the step that it began in.
        if (!event.waitedFor) yield* this.#beginStep();
        this.#open.set(idOf(event), event.isSubChain === true);
        this.#needsStep = true;
        return yield { type: 'call', call: callOf(event) };
      case 'tool_progress':
        return yield { type: 'progress', id: idOf(event), text: event.text };
      case 'tool_result':
        return yield* this.#answer(event);
      case 'approval_required':
        yield* this.#endTexts();
        return yield { type: 'held', call: callOf(event), pending: event };
    }
  }

  *end(done: Event<'done'>, result: RunResult | undefined): Generator<Move> {
    const { output = '' } = done;
    const state = done.state === 'failed' ? 'aborted' : done.state;
    // A tool, a container or `final_answer` gave this answer, so no model has streamed it.
    if (output !== '' && !this.#endsWithText) yield* this.#write(done, output);
    yield* state === 'paused' ? this.#endTexts() : this.#endAll();
    // Read from the text, as the value of a tool that ends a run is its whole `origin`.
    const value = result?.value === undefined ? undefined : jsonOrText(output);
    yield { type: 'end', state, value };
  }

  *fail(text: string): Generator<Move> {
    yield* this.#endAll();
    yield { type: 'failure', text };
  }

  *#write({ spanId, chainName }: RunEvent, text: string): Generator<Move> {
    let id = this.#texts.get(spanId);
    if (id === undefined) {
      yield* this.#beginStep();
      this.#texts.set(spanId, (id = newMessageId()));
      yield { type: 'text_start', id, chainName };
    }
    this.#endsWithText = true;
    yield { type: 'text', id, text };
  }

  *#answer(event: Event<'tool_result'>): Generator<Move> {
    const { ok, text, errorCode = 'execution_failed', data } = event;
    const id = idOf(event);
    // A call that a person denies never starts, so an approved tool's own refusal is told apart.
    const hadStarted = this.#open.delete(id);
    this.#endsWithText = false;
    const shown = showResult(text, ok ? undefined : errorCode, data);
    const wasRefused = errorCode === 'denied' && event.waitedFor === 'approval' && !hadStarted;
    yield { type: 'result', id, shown, wasRefused };
  }

  /** A client looks for the calls that wait in the last step, so none begins while one may. */
  *#beginStep(): Generator<Move> {
    if (!this.#needsStep || this.#othersWait || [...this.#open.values()].includes(false)) return;
    this.#needsStep = false;
    yield* this.#endTexts();
    yield { type: 'step' };
  }

  *#endText(spanId: string, type: 'text_end' | 'text_void' = 'text_end'): Generator<Move> {
    const id = this.#texts.get(spanId);
    if (id === undefined) return;
    this.#texts.delete(spanId);
    this.#endsWithText &&= type === 'text_end';
    yield { type, id };
  }

  *#endTexts(): Generator<Move> {
    for (const spanId of this.#texts.keys()) yield* this.#endText(spanId);
  }

  *#endAll(): Generator<Move> {
    yield* this.#endTexts();
    for (const id of this.#open.keys()) {
      yield { type: 'result', id, shown: UNFINISHED, wasRefused: false };
    }
  }
}

function idOf({ callId, ownCallId }: { callId: string; ownCallId?: string }): string {
  return ownCallId ?? callId;
}

function callOf(event: Event<'tool_call' | 'approval_required'>): Call {
  return { id: idOf(event), name: event.toolName, input: showArguments(event.arguments) };
}

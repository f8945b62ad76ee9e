import type {
  AssistantMessage,
  IntermediateResult,
  Message,
  MessageToolCall,
  ToolMessage,
} from '../../../core/src';
import { callsOf } from '../trace/record';

interface Entry {
  message: Message;
  /** As they were, since a tool may edit the message itself. */
  calls: MessageToolCall[];
}

/**
 * What one run of a chain has asked for and been answered. It only grows. Beside it stands its
 * view, `intermediateMsgs`, which is what the model is shown and what tools may edit.
 */
export class Journal {
  readonly #entries: Entry[] = [];

  /** `earlier` is what the run had put in the trace when it paused. */
  constructor(
    private readonly context: IntermediateResult['context'],
    earlier: readonly Message[],
  ) {
    const shown = new Map(this.view.map((message) => [keyOf(message), message]));
    for (const record of earlier) {
      const isExchange = record.role === 'tool' || callsOf(record).length > 0;
      if (isExchange) this.#add(shown.get(keyOf(record)) ?? record, callsOf(record));
    }
  }

  get view(): Message[] {
    return this.context.intermediateMsgs;
  }

  /** Begins an exchange, or adds a message that stands alone. */
  open(message: Message): void {
    this.#add(message);
    this.view.push(message);
  }

  /** Ends an exchange. A tool may have added to the view, or removed the very call it answers. */
  close(asked: AssistantMessage, results: ToolMessage[]): void {
    for (const result of results) this.#add(result);
    const { view } = this;
    const at = view.findLastIndex(({ id }) => id === asked.id);
    if (at < 0) view.push(asked);
    const added = at < 0 || at === view.length - 1 ? [] : view.splice(at + 1);
    for (const message of results) view.push(message);
    for (const message of added) view.push(message);
  }

  /** Takes the results of a paused exchange off the view, until it is closed again. */
  reopen(callId: string | undefined): { asked: AssistantMessage; results: ToolMessage[] } {
    const { view } = this;
    const at = view.findLastIndex((message) => callsOf(message).some(({ id }) => id === callId));
    const asked = view[at] as AssistantMessage;
    return { asked, results: view.splice(at + 1, callsOf(asked).length) as ToolMessage[] };
  }

  /**
   * Every exchange, for the trace, whatever has left the view. A message that a tool rewrote is
   * given as rewritten, since that may be a redaction, and one that a tool added is given too.
   */
  messages(): Message[] {
    const { view } = this;
    const isShown = (entry: Entry, at: number) =>
      view[at] === entry.message && !hasLostCalls(entry.message, entry);
    const isUntouched = view.length === this.#entries.length && this.#entries.every(isShown);
    return isUntouched ? view : merge(this.#entries, view);
  }

  /** A rewrite may be a redaction, so it has to outlast a later trim of the view. */
  keepRewrites(): void {
    const { view } = this;
    if (view.every((message, at) => message === this.#entries[at]?.message)) return;
    const shown = new Map(view.toReversed().map((message) => [keyOf(message), message]));
    for (const entry of this.#entries)
      entry.message = shown.get(keyOf(entry.message)) ?? entry.message;
  }

  #add(message: Message, calls = callsOf(message)): void {
    this.#entries.push({ message, calls: calls.slice() });
  }
}

function merge(journal: readonly Entry[], view: readonly Message[]): Message[] {
  const entries = new Map(journal.map((entry) => [keyOf(entry.message), entry]));
  const shown = new Map<string, { message: Message; addedBefore: Message[] }>();
  const added: Message[] = [];
  for (const message of view) {
    const key = keyOf(message);
    if (!entries.has(key)) added.push(message);
    else if (!shown.has(key)) {
      shown.set(key, { message, addedBefore: message.role === 'tool' ? [] : added.splice(0) });
    }
  }
  const merged = [...entries].flatMap(([key, entry]) => {
    const { message = entry.message, addedBefore = [] } = shown.get(key) ?? {};
    const whole = hasLostCalls(message, entry) ? { ...message, toolCalls: entry.calls } : message;
    return [...addedBefore, whole];
  });
  return merged.concat(added);
}

function hasLostCalls(message: Message, { calls }: Entry): boolean {
  return callsOf(message).length < calls.length;
}

/** A result is known by its call, so that the real one takes the place that a pause kept for it. */
function keyOf(message: Message): string {
  return message.role === 'tool' ? `result of ${message.toolCallId}` : message.id;
}

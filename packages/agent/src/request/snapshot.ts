import type { Message } from '../../../core/src';
import { traceOf } from '../trace/record';

/** Messages as they were when part of a request was made from them, to tell if it still holds. */
export class Snapshot {
  readonly #messages: Message[] = [];
  /** A request holds most messages themselves, so only an edit to one that it copied is missed. */
  readonly #copied: { message: Message; state: unknown[] }[] = [];

  get length(): number {
    return this.#messages.length;
  }

  /** Notes that `sent` was made from `messages`. */
  add(messages: readonly Message[], sent: readonly Message[]): this {
    const shared = new Set(sent);
    for (const message of messages) {
      this.#messages.push(message);
      if (!shared.has(message)) this.#copied.push({ message, state: stateOf(message) });
    }
    return this;
  }

  /** Whether `messages` begins with the noted ones, unchanged. */
  isStartOf(messages: readonly Message[]): boolean {
    return (
      startsWith(messages, this.#messages) &&
      this.#copied.every(({ message, state }) => startsWith(stateOf(message), state))
    );
  }
}

function stateOf(message: Message): unknown[] {
  const { records, view } = traceOf(message) ?? {};
  const { content, additionalKwargs } = message;
  const shown = [view?.mode, view?.chars, view?.spanIds?.join()];
  return [content, additionalKwargs, records, records?.length, records?.at(-1), ...shown];
}

function startsWith(list: readonly unknown[], start: readonly unknown[]): boolean {
  for (let at = 0; at < start.length; at++) if (!Object.is(list[at], start[at])) return false;
  return true;
}

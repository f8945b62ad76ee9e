import type { Message } from '../../../core/src';
import { traceOf } from '../trace/record';

/** Messages as they were when part of a request was made from them, to tell if it still holds. */
export class Snapshot {
  readonly #messages: Message[] = [];
  /** A request holds most messages themselves, and an edit to those shows by itself. */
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
      this.#messages.every((message, at) => messages[at] === message) &&
      this.#copied.every(({ message, state }) =>
        stateOf(message).every((value, at) => value === state[at]),
      )
    );
  }
}

function stateOf(message: Message): unknown[] {
  const { records, view } = traceOf(message) ?? {};
  const { content, additionalKwargs } = message;
  const spanIds = view?.spanIds?.join();
  return [content, additionalKwargs, records, records?.length, view?.mode, view?.chars, spanIds];
}

import { type Message, textOf } from '../../../../core/src';
import { argumentsText, callsOf } from '../../trace/record';

/** The messages of a list that have been taken into a window, as they were then. */
export class Seen {
  readonly #ids = new Set<string>();
  readonly #states: unknown[][] = [];

  constructor(messages: readonly Message[] = []) {
    this.add(messages);
  }

  add(messages: readonly Message[]): void {
    for (const message of messages) {
      this.#ids.add(message.id);
      this.#states.push(stateOf(message));
    }
  }

  has(id: string): boolean {
    return this.#ids.has(id);
  }

  /** Where the new messages begin. */
  endIn(messages: readonly Message[]): number {
    return messages.findLastIndex(({ id }) => this.#ids.has(id)) + 1;
  }

  /** Whether a tool has changed, moved or removed any. */
  isEditedIn(messages: readonly Message[]): boolean {
    return this.#states.some((state, at) => {
      const message = messages[at];
      return !message || stateOf(message).some((value, field) => value !== state[field]);
    });
  }
}

function stateOf(message: Message): unknown[] {
  const { id, content } = message;
  const calls = callsOf(message);
  return [id, content.length, textOf(content), calls.length, ...calls.map(argumentsText)];
}

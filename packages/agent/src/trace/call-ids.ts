import { type Message, shortHash } from '../../../core/src';
import { callsOf, traceOf } from './record';
import { indexOf } from './trace-index';

/** Call ids that are taken, in a conversation or in one request. */
export class CallIds {
  readonly #taken = new Set<string>();

  /** Starts with the ids in these messages and in their traces. */
  constructor(messages: readonly Message[] = []) {
    for (const message of messages) {
      for (const { id } of callsOf(message)) this.#taken.add(id);
      const records = traceOf(message)?.records;
      if (records?.length) for (const id of indexOf(records).results.keys()) this.#taken.add(id);
    }
  }

  /**
   * The wanted id if it is free, and otherwise a new one. With `place`, the new one depends on
   * where the call stands, so that every request gives that call the same.
   */
  claim(wanted: unknown, place?: string): string {
    let id = typeof wanted === 'string' ? wanted : '';
    for (let attempt = 0; id === '' || this.#taken.has(id); attempt++) {
      const count = this.#taken.size + attempt;
      id = `call_${place === undefined ? count : shortHash(`${place} ${attempt && count}`)}`;
    }
    this.#taken.add(id);
    return id;
  }

  release(messages: readonly Message[]): void {
    for (const { id } of messages.flatMap(callsOf)) this.#taken.delete(id);
  }
}

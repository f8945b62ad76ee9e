import { sizeOf } from '../../../agent/src';
import { type Message, preview } from '../../../core/src';
import type { Place } from './disk';
import type { StoredEntry } from './entries';

/** The lines that make up one message as it now stands. */
export interface MessagePlaces {
  role: Message['role'];
  chars: number;
  message: Place;
  trace?: Place;
  steps: Place[];
}

/** A file's table of contents: which of its lines still count, and where they are. */
export class Contents {
  /** In the order of their first commit. */
  readonly messages: MessagePlaces[] = [];
  readonly withSteps = new Set<MessagePlaces>();
  readonly parts = new Map<string, Place>();
  pause: { id: string; place: Place } | undefined;
  readonly #byId = new Map<string, MessagePlaces>();

  hasUserMessage(id: string): boolean {
    return this.#byId.get(id)?.role === 'user';
  }

  add(entry: StoredEntry, place: Place): void {
    switch (entry.type) {
      case 'part':
        return void this.parts.set(entry.key, place);
      case 'message':
        return this.#commit(entry.message, place);
      case 'step': {
        const owner = this.#userMessage(entry.messageId);
        owner.steps.push(place);
        this.withSteps.add(owner);
        return;
      }
      case 'trace': {
        const owner = this.#userMessage(entry.messageId);
        owner.trace = place;
        return this.#dropSteps(owner);
      }
      case 'pause':
        this.pause = { id: entry.checkpoint.id, place };
        return;
      case 'claim':
        // To pass over it would bring back a pause whose calls may have run.
        if (!this.pause || this.pause.id !== entry.checkpointId) {
          throw new Error(`It claims the pause ${preview(entry.checkpointId)}, which is not open.`);
        }
        this.pause = undefined;
    }
  }

  #commit(message: Message, place: Place): void {
    const now = { role: message.role, chars: sizeOf(message), message: place, trace: undefined };
    const earlier = this.#byId.get(message.id);
    if (earlier) return void Object.assign(earlier, now);
    const added = { ...now, steps: [] };
    this.#byId.set(message.id, added);
    this.messages.push(added);
  }

  #dropSteps(owner: MessagePlaces): void {
    owner.steps = [];
    this.withSteps.delete(owner);
  }

  #userMessage(id: string): MessagePlaces {
    const found = this.#byId.get(id);
    if (found?.role === 'user') return found;
    throw new Error(`It belongs to the user message ${preview(id)}, which no earlier line holds.`);
  }
}

import {
  type AssistantMessage,
  emptyTrace,
  type Message,
  type SystemMessage,
} from '../../../core/src';
import { POSITION } from '../request/arrange';
import { callsOf, kwargOf, type Reduction, sizeOf, totalSize } from '../trace/record';
import type { SentEntry, SentPiece } from '../trace/turn-outcome';

/** An entry of a request, as it was when it was sent. A tool may edit a message in place. */
interface Noted {
  id: string;
  content: unknown;
  calls: unknown;
  chars: number;
}

/** Stands in a request for the old history that is only counted. */
type Unlisted = SystemMessage & { entry: Extract<SentEntry, { unlisted: number }>; last: unknown };

/** Describes the requests of one chain, each by what it adds to the one before. */
export class RequestOutline {
  /** The size of the latest request. */
  chars = 0;
  readonly #noted: Noted[] = [];
  #previous: Message[] = [];
  #unlisted: Unlisted | undefined;

  constructor(
    private readonly keepsText: boolean,
    /** The history before this message is only counted. */
    private readonly firstListedId: string | undefined,
    private readonly isBounded: boolean,
  ) {}

  next(request: readonly Message[], isUntouched: boolean): SentPiece[] {
    const messages = this.#listed(request);
    const noted = this.#noted;
    let shared = 0;
    // Far quicker on a long run than to look into each message.
    const previous = isUntouched ? this.#previous : [];
    while (shared < previous.length && previous[shared] === messages[shared]) shared++;
    this.#previous = messages.slice();
    while (isUnchanged(noted[shared], messages[shared])) shared++;
    const pieces: SentPiece[] = shared > 0 ? [{ from: 0, count: shared }] : [];
    const rest = noted.splice(shared);
    for (const { chars } of rest) this.chars -= chars;

    let next = 0;
    for (const message of messages.slice(shared)) {
      let at = next;
      while (at < rest.length && rest[at]?.id !== message.id) at++;
      let old = rest[at];
      if (old) next = at + 1;
      if (old && isUnchanged(old, message)) copy(pieces, shared + at);
      else {
        const chars = message === this.#unlisted ? this.#unlisted.entry.chars : sizeOf(message);
        old = { id: message.id, content: message.content, calls: callListOf(message), chars };
        pieces.push(this.#entryOf(message, chars));
      }
      noted.push(old);
      this.chars += old.chars;
    }
    return pieces;
  }

  #listed(messages: readonly Message[]): readonly Message[] {
    if (this.keepsText || this.firstListedId === undefined) return messages;
    const start = messages.findIndex(
      (message) => message.role !== 'system' && kwargOf(message, 'reduced') !== 'fold',
    );
    const end = messages.findIndex(({ id }) => id === this.firstListedId);
    if (end <= start) return messages;
    const last = messages[end - 1];
    if (
      !this.#unlisted ||
      // Under a bound, any of these may have become a stub.
      this.isBounded ||
      this.#unlisted.last !== last ||
      this.#unlisted.entry.unlisted !== end - start
    ) {
      const old = messages.slice(start, end);
      const entry = { unlisted: old.length, chars: totalSize(old), firstId: old[0]?.id };
      const content = JSON.stringify(entry);
      this.#unlisted = { id: '', role: 'system', content, createdAt: 0, entry, last };
    }
    return messages.toSpliced(start, end - start, this.#unlisted);
  }

  #entryOf(message: Message, chars: number): SentEntry {
    if (message === this.#unlisted) return this.#unlisted.entry;
    const { id, role } = message;
    const position = message.additionalKwargs?.[POSITION] as string | undefined;
    const reduced = kwargOf(message, 'reduced') as Reduction | undefined;
    if (this.keepsText || reduced === 'fold') return { message: bare(message), position, reduced };
    if (reduced) return [id, role, chars, null, reduced];
    return position === undefined ? [id, role, chars] : [id, role, chars, position];
  }
}

const callListOf = (message: Message) => (message as AssistantMessage).toolCalls;

function isUnchanged(old: Noted | undefined, message: Message | undefined): boolean {
  if (old === undefined || message === undefined) return false;
  return (
    old.id === message.id && old.content === message.content && old.calls === callListOf(message)
  );
}

function copy(pieces: SentPiece[], from: number): void {
  const run = pieces.at(-1);
  if (run && 'from' in run && run.from + run.count === from) run.count++;
  else pieces.push({ from, count: 1 });
}

/** Without what only the runtime or a provider reads. */
function bare(message: Message): Message {
  const { additionalKwargs: _, ...rest } = message;
  if (rest.role === 'user') return { ...rest, intermediateTrace: emptyTrace() };
  if (rest.role !== 'assistant') return rest;
  return { ...rest, providerData: undefined, toolCalls: [...callsOf(rest)] };
}

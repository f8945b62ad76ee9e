import { mapLimited, textOf } from '../../../core/src';
import type { Conversation, ConversationRow, Found, Turn } from '../reports';
import type { Reading } from '../trace/reading';
import { causeOf } from '../trace/reasons';
import type { Store } from '../trace/store';
import { turnsOf } from '../trace/turns';
import { hasWords } from '../wording';

/** What a search needs of a conversation. It is read again only when that has changed. */
interface Digest {
  stamp: string;
  texts: string[];
  hasFailed: boolean;
}

const READS_AT_ONCE = 8;

/** A store's conversations, as the page asks for them. */
export class Conversations {
  #rows: ConversationRow[] | undefined;
  #digests = new Map<string, Digest>();
  /** Searches take turns, so that each key that is typed does not read the store anew. */
  #searching: Promise<unknown> = Promise.resolve();
  #opened: { id: string; number: number; reading: Reading } | undefined;
  #readings = 0;

  constructor(private readonly store: Store) {}

  async list(): Promise<ConversationRow[]> {
    return (this.#rows = await this.store.list());
  }

  async open(id: string): Promise<Conversation> {
    const reading = await this.store.read(id);
    this.#opened = { id, number: ++this.#readings, reading };
    return { id, reading: this.#opened.number, turns: turnsOf(reading) };
  }

  /** The reading that `open` gave this number, or else a new one. */
  async reading(id: string, number: unknown): Promise<Reading> {
    const opened = this.#opened;
    return opened?.id === id && opened.number === number ? opened.reading : this.store.read(id);
  }

  async search(query: string): Promise<Found> {
    const digest = () => this.#digestAll();
    const digests = [...(await (this.#searching = this.#searching.then(digest, digest)))];
    const idsOf = (fits: (digest: Digest) => boolean) =>
      digests.flatMap(([id, one]) => (fits(one) ? id : []));
    return {
      query,
      mentions: idsOf(({ texts }) => query !== '' && texts.some((text) => hasWords(text, query))),
      failed: idsOf(({ hasFailed }) => hasFailed),
    };
  }

  async #digestAll(): Promise<Map<string, Digest>> {
    const rows = this.#rows ?? (await this.list());
    const entries = await mapLimited(rows, READS_AT_ONCE, async ({ id, updatedAt, state }) => {
      const [known, stamp] = [this.#digests.get(id), `${updatedAt} ${state}`];
      return [id, known?.stamp === stamp ? known : { stamp, ...(await this.#digest(id)) }] as const;
    });
    return (this.#digests = new Map(entries));
  }

  async #digest(id: string): Promise<Omit<Digest, 'stamp'>> {
    const reading = await this.store.read(id).catch(() => undefined);
    if (!reading) return { texts: [], hasFailed: false };
    const turns = turnsOf(reading);
    return {
      texts: [
        ...reading.messages.map(({ content }) => textOf(content)),
        ...new Set(turns.flatMap(factsOf)),
      ],
      hasFailed: turns.some(({ state }) => state === 'failed' || state === 'interrupted'),
    };
  }
}

/** The causes of a turn's failures, and the names of the tools that it called. */
function factsOf(turn: Turn): string[] {
  const ofNodes = turn.nodes.map((node) =>
    node.kind === 'call' ? node.name : node.kind === 'span' ? node.cause : undefined,
  );
  return [causeOf(turn), ...ofNodes].filter((text) => text !== undefined);
}

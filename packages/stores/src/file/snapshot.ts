import type { FileHandle } from 'node:fs/promises';
import type { Checkpoint } from '../../../agent/src';
import { codeOf } from '../shared/errors';
import type { StoredMessage } from '../shared/steps';
import type { Contents, MessagePlaces } from './contents';
import { type Place, placeReader } from './disk';
import { type Entry, parseEntry, type StoredEntry, unpackEntry } from './entries';
import { atLine, damageAt } from './format';

/** An open file whose contents are known, from which only the lines that are wanted are read. */
export class Snapshot {
  readonly #read: (place: Place) => Promise<Buffer>;

  constructor(
    private readonly path: string,
    readonly contents: Contents,
    file: FileHandle,
    size: number,
  ) {
    this.#read = placeReader(file, size);
  }

  async messages(wanted: Iterable<MessagePlaces>): Promise<StoredMessage[]> {
    const found: StoredMessage[] = [];
    for (const places of wanted) {
      const { message } = await this.#entry('message', places.message);
      if (places.trace && message.role === 'user') {
        message.intermediateTrace = (await this.#entry('trace', places.trace)).trace;
      }
      const steps = [];
      for (const place of places.steps) steps.push((await this.#entry('step', place)).record);
      found.push({ message, steps });
    }
    return found;
  }

  async pause(): Promise<Checkpoint | undefined> {
    const { pause } = this.contents;
    return pause && (await this.#entry('pause', pause.place)).checkpoint;
  }

  async #entry<Type extends Entry['type']>(type: Type, place: Place) {
    const stored = await this.#line(type, place);
    const entry = await unpackEntry(stored, (key) => this.#part(key)).catch((cause: unknown) => {
      // A fault of the disk is no damage.
      throw codeOf(cause) === undefined ? damageAt(this.path, place.line, cause) : cause;
    });
    return entry as Extract<Entry, { type: Type }>;
  }

  async #part(key: string): Promise<unknown> {
    const place = this.contents.parts.get(key);
    return place && (await this.#line('part', place)).value;
  }

  async #line<Type extends StoredEntry['type']>(type: Type, place: Place) {
    const bytes = await this.#read(place);
    return atLine(this.path, place.line, () => {
      const entry = parseEntry(bytes);
      if (entry.type === type) return entry as Extract<StoredEntry, { type: Type }>;
      throw new Error('It changed while it was being read.');
    });
  }
}

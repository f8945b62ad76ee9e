import { SHA256 } from '@stablelib/sha256';

const utf8 = new TextEncoder();

/** SHA-256 over the JSON of values. Digests are stored, so they must never change. */
export class Digest {
  readonly #hash = new SHA256();

  add(value: unknown): this {
    this.#hash.update(utf8.encode(JSON.stringify(value)));
    return this;
  }

  /** The first digits of the hash so far. More can be added afterwards. */
  hex(digits: number): string {
    const bytes = new SHA256().restoreState(this.#hash.saveState()).digest();
    const pairs = Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0'));
    return pairs.join('').slice(0, digits);
  }
}

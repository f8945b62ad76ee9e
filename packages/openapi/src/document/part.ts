import { getOwn, isRecord, keysOfPointer, pointerTo, preview } from '../../../core/src';
import { OpenApiError } from '../errors';

/** A value of the document that knows its place, so that every fault can name it. */
export class Part {
  readonly root: Part;

  constructor(
    readonly value: unknown,
    readonly place = '#',
    root?: Part,
  ) {
    this.root = root ?? this;
  }

  /** YAML gives `null` for a key with nothing after it, so that counts as absent. */
  get exists(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  get(key: string): Part {
    return this.#child(key, getOwn(this.record(), key));
  }

  /** An absent object is an empty one, and likewise for `items`. PHP writes an empty one as `[]`. */
  record(): Record<string, unknown> {
    if (Array.isArray(this.value) && this.value.length === 0) return {};
    if (this.exists && !isRecord(this.value)) throw this.mustBe('an object');
    return (this.value ?? {}) as Record<string, unknown>;
  }

  entries(): [string, Part][] {
    return Object.entries(this.record()).map(([key, value]) => [key, this.#child(key, value)]);
  }

  items(): Part[] {
    if (this.exists && !Array.isArray(this.value)) throw this.mustBe('a list');
    return ((this.value ?? []) as unknown[]).map((item, index) => this.#child(index, item));
  }

  /** YAML reads an unquoted `404` or `true` as no string, so any scalar is text. */
  text(): string | undefined {
    if (this.exists && typeof this.value === 'object') throw this.mustBe('text');
    return this.exists ? String(this.value) : undefined;
  }

  requiredText(): string {
    const text = this.text();
    if (!text) throw this.mustBe('text');
    return text;
  }

  flag(): boolean | undefined {
    if (!this.exists) return undefined;
    if (/^(true|yes|on)$/i.test(String(this.value))) return true;
    if (/^(false|no|off)$/i.test(String(this.value))) return false;
    throw this.mustBe('true or false');
  }

  oneOf<Choice extends string>(choices: readonly Choice[]): Choice {
    if (choices.includes(this.value as Choice)) return this.value as Choice;
    throw this.mustBe(`one of ${choices.join(', ')}`);
  }

  /** What this part's own `$ref` points to, if it has one. */
  target(): Part | undefined {
    if (!isRecord(this.value) || this.value.$ref === undefined) return undefined;
    const reference = this.get('$ref');
    const pointer = this.#withinDocument(reference.requiredText());
    if (!pointer.startsWith('#')) {
      const problem =
        `${preview(pointer, 200)} is outside the document, and nothing is fetched. ` +
        `Bundle the document into one file first`;
      throw new OpenApiError('remote_ref', reference.place, problem);
    }
    let part = this.root;
    for (const key of keysOfPointer(pointer)) {
      part = part.#child(key, getOwn(Object(part.value) as Record<string, unknown>, key));
    }
    if (part.exists && pointer.startsWith('#/')) return part;
    throw reference.fault(`${preview(pointer, 200)} points to nothing`);
  }

  /** Follows `$ref`s to their end. */
  resolved(): Part {
    const seen = new Set([this.value]);
    let part = this.target();
    for (let next; part && (next = part.target()); part = next) {
      if (seen.has(part.value)) throw part.fault('its $ref leads back to itself');
      seen.add(part.value);
    }
    return part ?? this;
  }

  /** Other data that stands for this part. */
  withValue(value: unknown): Part {
    return new Part(value, this.place, this.root);
  }

  mustBe(expected: string): OpenApiError {
    const found = this.value === undefined ? 'missing' : preview(this.value);
    return this.fault(`it must be ${expected}, but is ${found}`);
  }

  fault(problem: string, cause?: unknown): OpenApiError {
    return new OpenApiError('invalid_document', this.place, problem, { cause });
  }

  /** From 3.2 on, a document may refer to itself by the address in its `$self`. */
  #withinDocument(reference: string): string {
    const self = reference.startsWith('#') ? undefined : this.root.get('$self').text();
    if (self === undefined) return reference;
    const [address = '', fragment = ''] = reference.split('#');
    const isOwn =
      address === self || (URL.canParse(address, self) && new URL(address, self).href === self);
    return isOwn ? `#${fragment}` : reference;
  }

  #child(key: string | number, value: unknown): Part {
    return new Part(value, this.place + pointerTo(key), this.root);
  }
}

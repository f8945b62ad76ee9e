/** Hands out names that no two owners share. */
export class UniqueNames {
  readonly #taken: Set<string>;
  readonly #nextNumber = new Map<string, number>();

  constructor(reserved: Iterable<string> = []) {
    this.#taken = new Set(reserved);
  }

  has(name: string): boolean {
    return this.#taken.has(name);
  }

  claim(stem: string): string {
    let name = stem;
    let number = this.#nextNumber.get(stem) ?? 2;
    while (this.#taken.has(name)) name = `${stem}_${number++}`;
    this.#nextNumber.set(stem, number);
    this.#taken.add(name);
    return name;
  }
}

/** Spells a name with only the characters that every provider takes. It may come out empty. */
export function plainName(name: string, maxLength: number): string {
  const unaccented = name.normalize('NFKD').replace(/\p{M}/gu, '');
  const words = unaccented.split(/[^\w.-]+/).filter(Boolean);
  return words.join('_').slice(0, maxLength);
}

import {
  charsOf,
  type Entry,
  type Measure,
  RANK,
  ranksOf,
  type RetentionOf,
  type Section,
} from './entry';
import { foldEntries, hasFold, type NoteLimits } from './fold';
import { stubEntry } from './reduce';

/** The part of the free room that old entries keep. The rest is for the steps to come. */
const KEPT_SHARE = 0.5;
/** The part of it that stubs and messages may take, before they are folded in favour of results. */
const HUSK_SHARE = { turns: 0.25, steps: 0.1 };

export interface RoomRules {
  measure: Measure;
  retentionOf: RetentionOf;
  think: number;
  notes: NoteLimits;
  /** The most that an old message keeps of its text. */
  maxTextChars: number;
}

/**
 * Brings all but the entries that `stay` within `room`, and well within it if only plain results
 * need go for that. Notes are not counted against what `@Retain` keeps, as they can shrink.
 */
export function makeRoom(
  sections: readonly Section[],
  stay: ReadonlySet<Entry>,
  room: number,
  rules: RoomRules,
): void {
  new RoomMaker(sections, stay, rules).make(room);
}

class RoomMaker {
  /** Oldest first. */
  readonly #old: { entry: Entry; section: Section }[];
  readonly #ranks = new Map<Entry, number[]>();
  readonly #folded = new Set<Entry>();
  #chars: number;

  constructor(
    private readonly sections: readonly Section[],
    stay: ReadonlySet<Entry>,
    private readonly rules: RoomRules,
  ) {
    this.#old = sections.flatMap((section) =>
      section.entries.filter((entry) => !stay.has(entry)).map((entry) => ({ entry, section })),
    );
    const entries = this.#old.map(({ entry }) => entry);
    for (const one of entries) this.#ranks.set(one, ranksOf(one, rules.think, rules.retentionOf));
    this.#chars = charsOf(entries);
  }

  make(room: number): void {
    for (const { entry } of this.#old) this.#stub(entry, RANK.expired);
    if (this.#retainedChars() > room) this.#releaseRetained(room);
    const retained = this.#retainedChars();
    const free = room - retained;
    const isOver = (share: number) => this.#chars + this.#noteChars() > retained + free * share;

    for (const section of this.sections) {
      // Entries whose results have gone, or which had none.
      const husks: Entry[] = [];
      for (const entry of this.#oldIn(section)) {
        if (!isOver(KEPT_SHARE)) break;
        if (this.#folded.has(entry)) continue;
        this.#stub(entry, RANK.plain);
        if (!this.#isRetained(entry)) husks.push(entry);
        const most = free * HUSK_SHARE[section.unit];
        while (isOver(KEPT_SHARE) && charsOf(husks) > most) this.#foldFirst(section, husks);
      }
    }
    for (const section of this.sections.toReversed()) {
      const rest = this.#oldIn(section).filter((entry) => !this.#isRetained(entry));
      while (isOver(1) && rest.length > 0) this.#foldFirst(section, rest);
    }
  }

  #oldIn(section: Section): Entry[] {
    return this.#old
      .filter((one) => one.section === section && !this.#folded.has(one.entry))
      .map(({ entry }) => entry);
  }

  /** Once some must go, they too go in a block, but the newest stays if it can. */
  #releaseRetained(room: number): void {
    for (const { entry } of this.#old) this.#stub(entry, RANK.plain);
    let chars = this.#retainedChars();
    for (const rank of [RANK.retained, RANK.always]) {
      if (chars <= room) return;
      const holders = this.#old.filter(({ entry }) => this.#ranks.get(entry)?.includes(rank));
      for (const [at, { entry }] of holders.entries()) {
        if (chars <= (at === holders.length - 1 ? room : room * KEPT_SHARE)) break;
        chars -= entry.chars;
        const ranks = this.#ranks.get(entry) ?? [];
        this.#ranks.set(
          entry,
          ranks.map((one) => (one === rank ? RANK.plain : one)),
        );
        this.#stub(entry, RANK.plain);
        if (this.#isRetained(entry)) chars += entry.chars;
      }
    }
  }

  #isRetained(entry: Entry): boolean {
    return this.#ranks.get(entry)?.some((rank) => rank > RANK.plain) ?? false;
  }

  /** What the retained entries take, once their other results have gone. */
  #retainedChars(): number {
    const copies = this.#old.flatMap(({ entry }) => {
      if (!this.#isRetained(entry)) return [];
      const copy = { ...entry };
      this.#leaveOut(copy, this.#ranks.get(entry), RANK.plain);
      return [copy];
    });
    return charsOf(copies);
  }

  #noteChars(): number {
    const { index, summary } = this.rules.notes;
    return this.sections.filter(hasFold).length * (index + summary);
  }

  #stub(entry: Entry, upTo: number): void {
    this.#chars -= entry.chars;
    this.#leaveOut(entry, this.#ranks.get(entry), upTo);
    this.#chars += entry.chars;
  }

  #leaveOut(entry: Entry, ranks: number[] | undefined, upTo: number): void {
    const { maxTextChars, measure } = this.rules;
    stubEntry(entry, (at) => (ranks?.[at] ?? RANK.plain) <= upTo, maxTextChars, measure);
  }

  /** Folds the first of `queue`, and the rest of its turn if it is of an earlier one. */
  #foldFirst(section: Section, queue: Entry[]): void {
    const first = queue[0] as Entry;
    const leaving =
      section.unit === 'steps'
        ? [first]
        : section.entries.filter(
            (one) => one.group === first.group && this.#ranks.has(one) && !this.#isRetained(one),
          );
    for (const entry of leaving) this.#folded.add(entry);
    while (queue[0] && this.#folded.has(queue[0])) queue.shift();
    this.#chars -= charsOf(leaving);
    foldEntries(section, leaving);
  }
}

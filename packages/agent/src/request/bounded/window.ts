import { attachmentsOf, clip, type Message } from '../../../../core/src';
import { ATTACHMENT_CHARS } from '../../trace/record';
import { charsOf, emptySection, type Entry, measureAll, type Section } from './entry';
import { noteOf } from './fold';
import { makeRoom, type RoomRules } from './make-room';
import { shortenResults } from './reduce';

/** What a bounded request shows besides its prompts and its input. */
export class Window {
  constructor(
    public earlier: Section = emptySection('turns'),
    public work: Section = emptySection('steps'),
  ) {}

  get sections(): Section[] {
    return [this.earlier, this.work];
  }

  chars({ measure }: RoomRules): number {
    return this.sections.reduce(
      (sum, { entries, note }) => sum + charsOf(entries) + (note ? measure(note) : 0),
      0,
    );
  }

  /**
   * Frees a large part of `room`. If the entries that must `stay` cannot fit, it drops nothing,
   * and gives the characters that are lacking.
   */
  shrink(stay: readonly Entry[], room: number, rules: RoomRules): number {
    const textOf = (messages: Message[]) =>
      measureAll(messages, rules.measure) - attachmentChars(messages);
    const staying = () => textOf(stay.flatMap(({ shown }) => shown));
    if (staying() > room) {
      // Results that cannot be whole anyway take half of the room, and do not push out all else.
      const asked = textOf(
        stay.flatMap(({ shown }) => shown.filter(({ role }) => role !== 'tool')),
      );
      shortenResults(stay, (shown) => textOf(shown) <= (asked + room) / 2, rules.measure);
    }
    if (staying() > room) return staying() - room;

    const left = Math.max(room - charsOf(stay), 0);
    makeRoom(this.sections, new Set(stay), left, rules);
    this.writeNotes(room, rules);
    return 0;
  }

  writeNotes(room: number, rules: RoomRules): void {
    for (const section of this.sections) section.note = undefined;
    for (const section of this.sections) {
      section.note = noteOf(section, rules.notes, room - this.chars(rules), rules.measure);
    }
  }

  setSummary(section: Section, summary: string, { notes }: RoomRules): void {
    section.fold = { ...section.fold, summary: clip(summary, notes.summary) };
  }

  /** Past `maxChars` of traces, the oldest go in a block. The newest that was added stays. */
  limitTraces(maxChars: number, newest: readonly Entry[]): boolean {
    const traces = this.sections.flatMap(({ entries }) => entries.filter(isTrace));
    let chars = charsOf(traces);
    if (chars <= maxChars) return false;
    const gone = new Set<Entry>();
    for (const entry of traces) {
      const isHeader = entry.shown[0]?.role === 'system';
      if (newest.includes(entry) || (isHeader && chars <= maxChars / 2)) break;
      gone.add(entry);
      chars -= entry.chars;
    }
    for (const one of this.sections) one.entries = one.entries.filter((entry) => !gone.has(entry));
    return gone.size > 0;
  }
}

const isTrace = ({ kind }: Entry) => kind === 'trace';

/** Images and files make old entries go sooner, but the bound itself is on text. */
export function attachmentChars(messages: readonly Message[]): number {
  return messages.flatMap(({ content }) => attachmentsOf(content)).length * ATTACHMENT_CHARS;
}

export function messagesOf(note: Message | undefined, entries: readonly Entry[]): Message[] {
  const messages = note ? [note] : [];
  for (const { shown } of entries) for (const message of shown) messages.push(message);
  return messages;
}

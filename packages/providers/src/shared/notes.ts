import type { ContentPart } from '../../../core/src';
import { attachmentsOf, textOf } from '../../../kit/src';

/** Text that can neither open nor close a note, and so cannot pass for the application's. */
export function withoutNoteTags(text: string): string {
  return text.replace(/<(?=\s*(?:\/\s*)?system_note)/gi, '&lt;');
}

/** Marks text as the application's, for where a system message cannot stand. */
export function asNote(parts: ContentPart[]): ContentPart[] {
  const text = `<system_note>\n${withoutNoteTags(textOf(parts))}\n</system_note>`;
  return [{ type: 'text', text }, ...attachmentsOf(parts)];
}

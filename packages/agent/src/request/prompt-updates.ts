import { type Content, joinContent, type Message } from '../../../core/src';
import { promptMessage } from './arrange';
import type { Prompts, Sources } from './transcript';

/** What a log that only grows must add for the prompts that changed. `serial` keeps ids apart. */
export function promptUpdates(
  order: readonly string[],
  before: Prompts,
  { prompts, input }: Sources,
  serial: number,
): Message[] {
  const updates: Message[] = [];
  for (const position of order) {
    const content = updateOf(position, before[position], prompts[position]);
    if (content === undefined) continue;
    const message = promptMessage(position, content, input);
    updates.push({ ...message, id: `${message.id}_${serial + updates.length}` });
  }
  return updates;
}

function updateOf(position: string, before: Content | undefined, now: Content | undefined) {
  // A desk's prefix opens the reply, so every request ends with it.
  if (position === 'prefix_prompt') return now;
  if (before === now || JSON.stringify(before) === JSON.stringify(now)) return undefined;
  if (now === undefined) return `The earlier text for ${position} no longer applies.`;
  return before === undefined ? now : joinContent(`This replaces the earlier ${position}:`, now);
}

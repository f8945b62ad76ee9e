import type { ContentPart } from '../../../core/src';
import { attachmentsOf, filesOf, textOf } from '../../../kit/src';
import { asNote } from './notes';
import { type Exchange, GO_ON, textPart, type Turn } from './turns';

export interface UserTurn {
  role: 'user';
  parts: ContentPart[];
  /** Whether it holds nothing but the application's notes. */
  isNote: boolean;
}

export interface Dialogue {
  system: string;
  /** Starts with a user turn and ends with one or with results. No two in a row share a role. */
  turns: (UserTurn | Exchange)[];
}

/** For providers that take system text only at the start. Later text becomes marked user text. */
export function toDialogue(history: Turn[]): Dialogue {
  const system: string[] = [];
  const turns: Dialogue['turns'] = [];
  const say = (parts: ContentPart[], isNote: boolean) => {
    const last = turns.at(-1);
    if (last?.role !== 'user') turns.push({ role: 'user', parts: [...parts], isNote });
    else Object.assign(last, { parts: [...last.parts, ...parts], isNote: last.isNote && isNote });
  };
  const handOver = () => {
    const last = turns.at(-1);
    if (last?.role !== 'user' && !last?.calls.length) say([textPart(GO_ON)], false);
  };

  let isAtStart = true;
  for (const turn of history) {
    isAtStart &&= turn.role === 'system';
    if (turn.role === 'assistant') {
      handOver();
      turns.push(turn);
    } else if (isAtStart) {
      const [text, attached] = [textOf(turn.parts), attachmentsOf(turn.parts)];
      if (text) system.push(text);
      const what = filesOf(attached).length > 0 ? 'Files' : 'Images';
      if (attached.length > 0)
        say(asNote([textPart(`${what} for the instructions.`), ...attached]), true);
    } else {
      say(turn.role === 'system' ? asNote(turn.parts) : turn.parts, turn.role === 'system');
    }
  }
  handOver();
  return { system: system.join('\n\n'), turns };
}

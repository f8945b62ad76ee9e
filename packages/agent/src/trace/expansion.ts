import {
  attachmentsOf,
  type Content,
  contentOf,
  type IntermediateTrace,
  type Message,
  textOf,
} from '../../../core/src';
import { READ_SINGLE_HINT } from './hints';
import { argumentsText, callsOf } from './record';
import { select } from './select';
import { type Exchange, indexOf } from './trace-index';

export interface Expansion {
  content: Content;
  /** The records that it shows, and the characters that they take. */
  records: Message[];
  chars: number;
}

/** What a trace's view has gained, as text for the result of `expand_context`. */
export function expansionOf(
  trace: IntermediateTrace,
  room: number,
  isShown: (exchange: Exchange) => boolean,
): Expansion {
  const index = indexOf(trace.records);
  // Each exchange is shown whole, so that no later expansion has to repeat a part of it.
  const options = { isSkipped: isShown, tailLimit: Infinity };

  // Labels are trace text too, so the selection shrinks until it fits with them.
  for (let allowed = room; allowed > 0;) {
    const { records, chars } = select(index, trace.view, allowed, options);
    if (records.length === 0) break;
    const text = records.map(describeRecord).join('\n');
    if (text.length <= room) {
      const attached = records.flatMap(({ content }) => attachmentsOf(content));
      return { content: contentOf(text, attached), records, chars: text.length };
    }
    allowed = chars - (text.length - room);
  }
  const isAllShown = select(index, trace.view, Infinity, options).records.length === 0;
  const content = isAllShown
    ? 'All of it is already shown above.'
    : `No more can be shown in this run.${READ_SINGLE_HINT}`;
  return { content, records: [], chars: 0 };
}

export function describeRecord(record: Message): string {
  const text = textOf(record.content);
  if (record.role === 'tool') return `[result ${record.toolCallId}] ${text}`;
  const calls = callsOf(record).map(
    (call) => `[call ${call.id}] ${call.name} ${argumentsText(call)}`,
  );
  return [...(text ? [`[${record.role}] ${text}`] : []), ...calls].join('\n');
}

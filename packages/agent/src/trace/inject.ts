import type { Message, SystemMessage, UserMessage } from '../../../core/src';
import { EXPAND_HINT } from './hints';
import { select, type Selection, type SelectOptions } from './select';
import { indexOf, type TraceIndex } from './trace-index';
import { collapsedTree, oneLine } from './tree';

export const DEFAULT_MAX_TRACE_CHARS = 100_000;
const MAX_TREE_CHARS = 4000;

const NOTHING: Selection = { records: [], chars: 0 };

/** A trace as the model sees it: a header and then the records in view, all within `maxChars`. */
export function injectTrace(
  message: UserMessage,
  maxChars: number,
  options?: SelectOptions,
): Selection {
  const { records, view } = message.intermediateTrace;
  if (records.length === 0 || maxChars <= 0) return NOTHING;
  const index = indexOf(records);
  const tree = collapsedTree(index, Math.min(MAX_TREE_CHARS, maxChars / 4));
  const longestHeader = headerText(message, index, index.chars, tree).length;
  const shown = select(index, view, maxChars - longestHeader, options);
  if (shown.records.length === 0) return NOTHING;

  const content = headerText(message, index, Math.min(shown.chars, index.chars), tree);
  const header: SystemMessage = {
    id: `${message.id}_trace_${records.length}`,
    role: 'system',
    content,
    createdAt: message.createdAt,
  };
  return {
    records: [header, ...shown.records.map(withoutProviderData)],
    chars: shown.chars + content.length,
  };
}

function headerText(message: UserMessage, index: TraceIndex, shown: number, tree: string): string {
  return (
    `Work already done for message ${oneLine(message.id)}: ${shown} of ${index.chars} characters ` +
    `follow.${EXPAND_HINT}\n${tree}`
  );
}

/** Signed reasoning is valid only in the request history that it was made in. */
export function withoutProviderData(record: Message): Message {
  if (!('providerData' in record)) return record;
  const { providerData: _, ...rest } = record;
  return rest;
}

import {
  andThen,
  type Args,
  MaxResultChars,
  MergeContext,
  preview,
  Tool,
  ToolContext,
  wholeCharacterIndex,
} from '../../../core/src';
import { findText } from '../trace/texts';
import { lookbackOf, wholePast } from './lookback';

const Params = {
  type: 'object',
  properties: {
    call_id: { type: 'string', description: 'The id of the call whose result was shortened.' },
    offset: { type: 'integer', minimum: 0, default: 0, description: 'The character to start at.' },
  },
  required: ['call_id'],
  additionalProperties: false,
} as const;

/**
 * Pages through the whole text of a result that was shortened.
 *
 * `read_result({ call_id, offset })` gives 50,000 characters and the next offset. Under
 * `maxContextChars` it gives pages that fit, and also takes a message's id, or a call's id followed
 * by `:arguments`.
 */
@Tool({
  name: 'read_result',
  description: 'Reads the whole text of an earlier tool result, one page at a time.',
  params: Params,
  idempotent: true,
})
@MaxResultChars(Infinity)
export class ReadResultTool {
  run({ call_id, offset = 0 }: Args<typeof Params>, @MergeContext() { intermediate }: ToolContext) {
    if (!intermediate) return 'There are no results to read: this call is not part of a chain.';
    const lookback = lookbackOf(intermediate);
    const found =
      findText(lookback.past, call_id) ??
      (lookback.recallOlder && andThen(wholePast(lookback), (past) => findText(past, call_id)));
    return andThen(found, (text) =>
      text === undefined
        ? `No call in this conversation has the id ${preview(call_id)}.`
        : pageOf(text, offset, lookback.pageChars),
    );
  }
}

function pageOf(text: string, offset: number, pageChars: number): string {
  if (offset >= text.length)
    return `That is past the end: the result has ${text.length} characters.`;
  const start = wholeCharacterIndex(text, offset);
  const end = wholeCharacterIndex(text, Math.min(start + pageChars, text.length));
  const next = end < text.length ? `Next offset: ${end}.` : 'This is the end.';
  return `[Characters ${start} to ${end} of ${text.length}. ${next}]\n${text.slice(start, end)}`;
}

import {
  type Args,
  type IntermediateResult,
  MaxResultChars,
  MergeContext,
  type Message,
  preview,
  Tool,
  ToolContext,
  wholeCharacterIndex,
} from '../../../core/src';
import { fullTextOf } from '../trace/record';
import { indexOf } from '../trace/trace-index';
import { tracedMessages } from './traced-messages';

const Params = {
  type: 'object',
  properties: {
    call_id: { type: 'string', description: 'The id of the call whose result was shortened.' },
    offset: { type: 'integer', minimum: 0, default: 0, description: 'The character to start at.' },
  },
  required: ['call_id'],
  additionalProperties: false,
} as const;

const PAGE_CHARS = 50_000;

/** Pages through the whole text of a result that was shortened. */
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
    const result = findResult(intermediate, call_id);
    if (!result) return `No call in this conversation has the id ${preview(call_id)}.`;

    const text = fullTextOf(result);
    if (offset >= text.length)
      return `That is past the end: the result has ${text.length} characters.`;
    const start = wholeCharacterIndex(text, offset);
    const end = wholeCharacterIndex(text, Math.min(start + PAGE_CHARS, text.length));
    const next = end < text.length ? `Next offset: ${end}.` : 'This is the end.';
    return `[Characters ${start} to ${end} of ${text.length}. ${next}]\n${text.slice(start, end)}`;
  }
}

function findResult(intermediate: IntermediateResult, callId: string): Message | undefined {
  const { intermediateMsgs, conversation } = intermediate.context;
  const answers = (message: Message) => message.role === 'tool' && message.toolCallId === callId;
  return (
    intermediateMsgs.findLast(answers) ??
    tracedMessages(intermediate)
      .map(({ intermediateTrace }) => indexOf(intermediateTrace.records).results.get(callId))
      .find(Boolean) ??
    conversation.findLast(answers)
  );
}

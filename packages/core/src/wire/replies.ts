import { isRecord } from '../support/objects';
import { preview } from '../support/text';
import type { ModelReply, ModelToolCall } from '../types/model';
import { requireFormat } from './formats';
import { renameFields, unescapeField } from './names';
import type { ModelFormat } from './shapes';

/** The parts of each vendor's response that say which tools to call. */
export interface WireResponses {
  'openai-chat': {
    choices: readonly {
      finish_reason?: string | null;
      message: {
        refusal?: string | null;
        tool_calls?: readonly { id?: string; function?: NamedArguments }[] | null;
      };
    }[];
  };
  'openai-responses': {
    status?: string;
    incomplete_details?: { reason?: string } | null;
    output: readonly { type?: string }[];
  };
  anthropic: { stop_reason?: string | null; content: readonly { type: string }[] };
  gemini: {
    promptFeedback?: { blockReason?: string };
    candidates?: readonly {
      finishReason?: string | null;
      content?: { parts?: readonly { functionCall?: GeminiCall }[] };
    }[];
  };
}

type NamedArguments = { name: string; arguments?: unknown };
type ResponsesCall = NamedArguments & { call_id: string; status?: string };
type GeminiCall = { id?: string; name?: string; args?: unknown };
type Finish = NonNullable<ModelReply['finish']>;

/** The calls of a vendor's response, and how that response ended. */
export interface ReadReply {
  calls: ModelToolCall[];
  /** The vendor's own word for why the reply ended. It is null until a stream has said why. */
  reason: string | null | undefined;
  /** Undefined if the reply failed, or has not ended. */
  finish: ModelReply['finish'];
}

const meaning = (finish: Finish, reasons: string) =>
  reasons.split(' ').map((reason) => [reason, finish] as const);

const FINISHES = new Map<ReadReply['reason'], Finish>([
  // Some servers leave the field out of a reply that they send whole.
  [undefined, 'stop'],
  ...meaning('stop', 'stop tool_calls function_call eos eos_token complete completed STOP'),
  ...meaning('stop', 'end_turn tool_use stop_sequence pause_turn'),
  ...meaning('length', 'length incomplete max_tokens model_context_window_exceeded'),
  ...meaning('length', 'model_length MAX_TOKENS CONTINUATION'),
  ...meaning('refused', 'content_filter refusal SAFETY RECITATION LANGUAGE BLOCKLIST SPII'),
  ...meaning('refused', 'PROHIBITED_CONTENT IMAGE_SAFETY IMAGE_PROHIBITED_CONTENT'),
  ...meaning('refused', 'IMAGE_RECITATION MODEL_ARMOR ESCALATION PUP_LIMITED_DISABLED'),
]);

const ofType = <Item>(items: readonly { type?: string }[], type: string) =>
  items.filter((item) => item.type === type) as Item[];

const isIncomplete = ({ status }: ResponsesCall) => status === 'incomplete';

/** Some servers send nothing at all for a call with no arguments. */
const call = (id: string | undefined, name = '', args: unknown): ModelToolCall => ({
  ...(id && { id }),
  name,
  arguments: args === '' ? '{}' : (args ?? {}),
});

type Reader<Format extends ModelFormat> = [
  fields: string[],
  read: (response: WireResponses[Format]) => [ModelToolCall[], ReadReply['reason']],
];

const READERS: { [Format in ModelFormat]: Reader<Format> } = {
  'openai-chat': [
    ['choices'],
    ({ choices: [choice] }) => [
      (choice?.message.tool_calls ?? []).flatMap(({ id, function: named }) =>
        named ? [call(id, named.name, named.arguments)] : [],
      ),
      choice ? (choice.message.refusal ? 'refusal' : choice.finish_reason) : null,
    ],
  ],
  'openai-responses': [
    ['output'],
    ({ output, status, incomplete_details }) => {
      const items = ofType<ResponsesCall>(output, 'function_call');
      const calls = items.map((item) => call(item.call_id, item.name, item.arguments));
      if (incomplete_details?.reason === 'content_filter') return [calls, 'content_filter'];
      // A gateway may call the response complete, though it marks a call in it as cut off.
      const isCut = FINISHES.get(status) === 'stop' && items.some(isIncomplete);
      return [calls, isCut ? 'incomplete' : status];
    },
  ],
  anthropic: [
    ['content'],
    ({ content, stop_reason }) => [
      ofType<{ id: string; name: string; input: unknown }>(content, 'tool_use').map((block) =>
        call(block.id, block.name, renameFields(block.input, unescapeField)),
      ),
      stop_reason,
    ],
  ],
  gemini: [
    ['candidates', 'promptFeedback'],
    ({ candidates, promptFeedback }) => [
      (candidates?.[0]?.content?.parts ?? []).flatMap(({ functionCall: named }) =>
        named ? [call(named.id, named.name, named.args)] : [],
      ),
      promptFeedback?.blockReason ? 'refusal' : candidates?.[0]?.finishReason,
    ],
  ],
};

export function readReply<Format extends ModelFormat>(
  format: Format,
  response: WireResponses[Format],
): ReadReply {
  requireFormat(format, Object.keys(READERS));
  const [fields, read]: Reader<Format> = READERS[format];
  const given: unknown = response;
  if (!isRecord(given) || !fields.some((field) => given[field])) {
    const got = preview(response, 300);
    throw new TypeError(`A whole ${format} response has "${fields[0]}", but this is ${got}.`);
  }
  const [calls, reason] = read(response);
  // Gemini's word for a whole call of a tool that it was not offered, which gets its answer.
  const isUnknownTool = reason === 'UNEXPECTED_TOOL_CALL' && calls.length > 0;
  return { calls, reason, finish: isUnknownTool ? 'stop' : FINISHES.get(reason) };
}

/**
 * The calls in a vendor's response, for `registry.callAll`. If the reply was cut off or refused,
 * each gets an `invalid_json` result there and none runs.
 */
export function parseToolCalls<Format extends ModelFormat>(
  format: Format,
  response: WireResponses[Format],
): ModelToolCall[] {
  const { calls, finish } = readReply(format, response);
  // A cut-off call can look whole. With JSON that does not end it gets an answer, and never runs.
  return finish === 'stop' ? calls : calls.map((one) => ({ ...one, arguments: '{' }));
}

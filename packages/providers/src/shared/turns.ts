import {
  type AssistantMessage,
  type Content,
  type ContentPart,
  isRecord,
  type Message,
  type ModelFormat,
  shortHash,
  type ToolMessage,
  wellFormed,
} from '../../../core/src';
import {
  type CallResult,
  filesOf,
  imagesOf,
  OUTCOME_UNKNOWN,
  textOf,
  type WireFormat,
} from '../../../kit/src';
import { withoutNoteTags } from './notes';

export interface Call {
  id: string;
  name: string;
  /** Always an object: most servers refuse a history that holds broken arguments. */
  input: Record<string, unknown>;
}

export interface Exchange {
  role: 'assistant';
  message: AssistantMessage;
  text: string;
  calls: Call[];
  results: CallResult[];
}

export type Turn = { role: 'system' | 'user'; parts: ContentPart[] } | Exchange;

export const NO_REPLY = '(no reply)';
export const GO_ON = '(continue)';

/** A history with nothing in it that a provider would refuse: blanks, odd ids, odd images. */
export function toTurns(format: WireFormat<ModelFormat>, messages: readonly Message[]): Turn[] {
  const ids = new Set<string>();
  return messages.flatMap((message, index): Turn[] => {
    if (message.role === 'tool') return [];
    if (message.role === 'assistant') {
      return [toExchange(format, message, resultsAfter(messages, index), ids)];
    }
    const parts = toParts(format, message.content);
    if (message.role === 'system') return parts.length > 0 ? [{ role: 'system', parts }] : [];
    const said = parts.map((one) =>
      one.type === 'text' ? textPart(withoutNoteTags(one.text)) : one,
    );
    return [{ role: 'user', parts: said.length > 0 ? said : [textPart('(empty)')] }];
  });
}

export const textPart = (text: string) => ({ type: 'text' as const, text });

function toParts(format: WireFormat<ModelFormat>, content: Content): ContentPart[] {
  return (typeof content === 'string' ? [textPart(content)] : content).flatMap(
    (part): ContentPart[] => {
      if (part.type === 'text') return part.text.trim() ? [textPart(wellFormed(part.text))] : [];
      const refusal = part.type === 'image' && format.imageRefusal(part);
      return [refusal ? textPart(refusal) : part];
    },
  );
}

function resultsAfter(messages: readonly Message[], index: number): Map<string, ToolMessage> {
  const results = new Map<string, ToolMessage>();
  for (let next = messages[++index]; next?.role === 'tool'; next = messages[++index]) {
    results.set(next.toolCallId, next);
  }
  return results;
}

function toExchange(
  format: WireFormat<ModelFormat>,
  message: AssistantMessage,
  answers: Map<string, ToolMessage>,
  ids: Set<string>,
): Exchange {
  const said = wellFormed(textOf(message.content));
  const silence = message.toolCalls?.length ? '' : NO_REPLY;
  const text = said.trim() ? said : silence;
  const exchange: Exchange = { role: 'assistant', message, text, calls: [], results: [] };
  for (const call of message.toolCalls ?? []) {
    const [id, name] = [claimId(call.id, ids), format.writeName(call.name)];
    const answer = answers.get(call.id);
    const content = answer?.content ?? `Error: The call was not answered. ${OUTCOME_UNKNOWN}`;
    exchange.calls.push({ id, name, input: withWholeCharacters(toInput(format, call.arguments)) });
    exchange.results.push({
      callId: id,
      toolName: name,
      text: withoutNoteTags(textOf(content)),
      images: imagesOf(content),
      files: filesOf(content),
      isError: answer === undefined || answer.isError === true,
    });
  }
  return exchange;
}

/** An id that every provider takes. It depends only on the history before it. */
function claimId(original: string, taken: Set<string>): string {
  let id = original;
  for (let n = 0; !/^[\w-]{1,40}$/.test(id) || taken.has(id); n++) {
    id = `call_${shortHash(`${original} ${taken.size} ${n}`)}`;
  }
  taken.add(id);
  return id;
}

/** A call that was mended goes back mended, or the model would learn to write the wrapper. */
function toInput(format: WireFormat<ModelFormat>, args: unknown): Record<string, unknown> {
  if (args === undefined || args === '') return {};
  let value: unknown = args;
  try {
    if (typeof args === 'string') value = JSON.parse(args);
  } catch {
    // The model is still shown what it wrote, so that the error after it makes sense.
    return format.mendArguments(args) ?? { invalid_json: String(args) };
  }
  return isRecord(value) ? value : (format.mendArguments(args) ?? { input: value });
}

/** Half a surrogate pair, which is all that JSON text spells as \ud800 to \udfff, is refused. */
function withWholeCharacters(input: Record<string, unknown>): Record<string, unknown> {
  const text = JSON.stringify(input);
  if (!text.includes('\\ud')) return input;
  const whole = text.replace(/\\(?:ud...|.)/g, (found) => (found.length > 2 ? '\ufffd' : found));
  return JSON.parse(whole) as Record<string, unknown>;
}

import type {
  ResponseInputItem as InputItem,
  ResponseOutputItem as OutputItem,
} from 'openai/resources/responses/responses';
import { type ContentPart, type Message } from '../../../core/src';
import { attachmentsOf, textOf } from '../../../kit/src';
import { RESPONSES } from '../shared/formats';
import { asNote } from '../shared/notes';
import type { OpaqueData } from '../shared/opaque';
import { type Call, type Exchange, GO_ON, toTurns } from '../shared/turns';
import { idRestorer, oddId } from './call-ids';
import type { Quirks } from './servers';

/** A call without what our own message holds: its place, its item id, and such as its namespace. */
type KeptCall = { type: 'function_call'; id?: string | undefined; call_id?: string };

/** A reply's items in order. */
export type KeptItem = Exclude<OutputItem, { type: 'function_call' }> | KeptCall;

const isCall = (item: KeptItem) => item.type === 'function_call';

/** The items worth sending back, if they say more than the text and the calls do. */
export function keepItems(output: OutputItem[], isStored: boolean): KeptItem[] | undefined {
  const all = output.map((item): KeptItem => {
    if (item.type !== 'function_call') return item;
    const { call_id, name, arguments: args, status, ...others } = item;
    return { ...others, ...(oddId(call_id) && { call_id }) };
  });
  // Reasoning is taken back only with the item that followed it, and only if it can be read.
  while (all.at(-1)?.type === 'reasoning') all.pop();
  const isLost = (item: KeptItem) =>
    item.type === 'reasoning' && !isStored && !item.encrypted_content && !item.content?.length;
  const items = all.some(isLost) ? all.flatMap(withoutReasoning) : all;
  return items.every(isPlain) ? undefined : items;
}

function isPlain(item: KeptItem): boolean {
  if (item.type === 'message') return !item.phase;
  const { type, id, ...others } = item;
  return type === 'function_call' && !Object.values(others).some(Boolean);
}

/** An item's id ties it to the reasoning before it, so only what can do without one is kept. */
function withoutReasoning({ id, ...item }: KeptItem): KeptItem[] {
  return /^(message|function_call|tool_search_\w+)$/.test(item.type) ? [item as KeptItem] : [];
}

export function toInput(
  messages: readonly Message[],
  quirks: Quirks,
  opaque: OpaqueData<KeptItem[]>,
): InputItem[] {
  const sent = new Set<string | undefined>();
  const restoreIds = idRestorer();
  const input = toTurns(RESPONSES, messages).flatMap((turn): InputItem[] => {
    if (turn.role === 'assistant') {
      // An item's id may appear only once, even if its message was copied.
      const kept = opaque.open(turn.message);
      if (!kept || sent.has(kept[0]?.id ?? undefined)) return writeExchange(restoreIds(turn));
      if (kept[0]?.id) sent.add(kept[0].id);
      const calls = kept.filter(isCall);
      const ownIds = calls.map(({ call_id }) => call_id);
      const items = quirks.needsCallsLast
        ? [...kept.filter((one) => !isCall(one)), ...calls]
        : kept;
      return writeExchange(restoreIds(turn, ownIds), items);
    }
    if (turn.role === 'user') return [userItem(turn.parts)];
    if (attachmentsOf(turn.parts).length > 0) return [userItem(asNote(turn.parts))];
    return [{ role: 'system', content: textOf(turn.parts) }];
  });
  return input.length > 0 ? input : [{ role: 'user', content: GO_ON }];
}

function userItem(parts: ContentPart[]): InputItem {
  if (attachmentsOf(parts).length === 0) return { role: 'user', content: textOf(parts) };
  const content = parts.map((part) =>
    part.type === 'text'
      ? { type: 'input_text' as const, text: part.text }
      : RESPONSES.writeImage(part),
  );
  return { role: 'user', content };
}

function writeExchange({ text, calls, results }: Exchange, kept?: KeptItem[]): InputItem[] {
  const items = calls.map(callItem);
  const said: InputItem[] = text ? [{ role: 'assistant', content: text }] : [];
  const reply = kept?.map(
    (item) => (isCall(item) ? { ...item, ...items.shift() } : item) as InputItem,
  );
  return [...(reply ?? [...said, ...items]), ...RESPONSES.writeResults(results)];
}

function callItem({ id, name, input }: Call): InputItem {
  return { type: 'function_call', call_id: id, name, arguments: JSON.stringify(input) };
}

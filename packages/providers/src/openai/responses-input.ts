import type {
  ResponseInputItem as InputItem,
  ResponseOutputItem as OutputItem,
} from 'openai/resources/responses/responses';
import { type ContentPart, type Message } from '../../../core/src';
import { imagesOf, textOf } from '../../../kit/src';
import { RESPONSES } from '../shared/formats';
import { asNote } from '../shared/notes';
import type { OpaqueData } from '../shared/opaque';
import { type Call, type Exchange, GO_ON, toTurns } from '../shared/turns';

/** A reply's items in order. A call keeps only its place and its item id. */
export type KeptItem = OutputItem | { type: 'function_call'; id: string | undefined };

/** The items worth sending back, if they say more than the text and the calls do. */
export function keepItems(output: OutputItem[], isStored: boolean): KeptItem[] | undefined {
  const items = [...output];
  // Reasoning is taken back only with the item that followed it, and only if it can be read.
  while (items.at(-1)?.type === 'reasoning') items.pop();
  if (!isStored && items.some((item) => item.type === 'reasoning' && !item.encrypted_content)) {
    return undefined;
  }
  const isPlain = (item: OutputItem) =>
    item.type === 'function_call' || (item.type === 'message' && !item.phase);
  if (items.every(isPlain)) return undefined;
  return items.map((item) =>
    item.type === 'function_call' ? { type: item.type, id: item.id } : item,
  );
}

export function toInput(messages: readonly Message[], opaque: OpaqueData<KeptItem[]>): InputItem[] {
  const sent = new Set<string | undefined>();
  const input = toTurns(RESPONSES, messages).flatMap((turn): InputItem[] => {
    if (turn.role === 'assistant') {
      // An item's id may appear only once, even if its message was copied.
      const kept = opaque.open(turn.message);
      const isRepeat = sent.has(kept?.[0]?.id ?? undefined);
      if (kept?.[0]?.id) sent.add(kept[0].id);
      return writeExchange(turn, isRepeat ? undefined : kept);
    }
    if (turn.role === 'user') return [userItem(turn.parts)];
    if (imagesOf(turn.parts).length > 0) return [userItem(asNote(turn.parts))];
    return [{ role: 'system', content: textOf(turn.parts) }];
  });
  return input.length > 0 ? input : [{ role: 'user', content: GO_ON }];
}

function userItem(parts: ContentPart[]): InputItem {
  if (imagesOf(parts).length === 0) return { role: 'user', content: textOf(parts) };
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
    (item) => (item.type === 'function_call' ? { ...items.shift(), ...item } : item) as InputItem,
  );
  return [...(reply ?? [...said, ...items]), ...RESPONSES.writeResults(results)];
}

function callItem({ id, name, input }: Call): InputItem {
  return { type: 'function_call', call_id: id, name, arguments: JSON.stringify(input) };
}

import type {
  ContentBlock,
  Message,
  RawContentBlockDelta,
  RawMessageStreamEvent,
} from '@anthropic-ai/sdk/resources/messages';
import type { ModelRequest } from '../../../core/src';
import { ANTHROPIC } from '../shared/formats';
import { queryOf } from './search';

type Counts = Partial<Message['usage']>;

export type Reply = Pick<Message, 'content' | 'stop_reason'> & {
  container?: { id: string } | null;
  usage: Counts & { iterations?: (Counts & { type: string })[] | null };
};

/** Hears the counts of a reply that is still arriving. */
export type OnCounts = (counts: Counts) => void;

type Watchers = Pick<ModelRequest, 'onText' | 'onSearch'>;

/** Tells the watchers of a block that has arrived whole. */
export function announce(block: ContentBlock, { onText, onSearch }: Watchers): void {
  const query = queryOf(block);
  if (query) onSearch?.(query);
  if (block.type === 'text' && block.text) onText?.(block.text);
}

/** The client's own helper completes JSON that was cut off, so the events are joined here. */
export async function collectMessage(
  events: AsyncIterable<RawMessageStreamEvent>,
  { onText, onSearch }: Watchers,
  onCounts: OnCounts,
): Promise<Reply> {
  const reply: Reply = { content: [], stop_reason: null, usage: {} };
  const inputs = new Map<ContentBlock, string>();
  const blocks = new Map<number, ContentBlock>();
  const endInput = (block: ContentBlock) => {
    const json = inputs.get(block);
    if (json) Object.assign(block, { input: inputOf(block, json) });
    inputs.delete(block);
  };

  for await (const event of events) {
    if (event.type === 'message_start') {
      // A call made by the server's code comes as a whole reply in this one event.
      const { content = [], stop_reason = null, container, usage } = event.message;
      Object.assign(reply, { content: [...content], stop_reason, container, usage });
      onCounts(usage ?? {});
      for (const block of content) announce(block, { onText, onSearch });
    } else if (event.type === 'message_delta') {
      reply.stop_reason = event.delta.stop_reason ?? reply.stop_reason;
      reply.container = event.delta.container ?? reply.container;
      const counted = Object.entries(event.usage ?? {}).filter(([, count]) => count !== null);
      reply.usage = { ...reply.usage, ...Object.fromEntries(counted) };
      onCounts(reply.usage);
    } else if (event.type === 'content_block_start') {
      const block = { ...event.content_block };
      blocks.set(event.index, block);
      reply.content.push(block);
      announce(block, { onText });
    } else if (event.type === 'content_block_delta') {
      const [block, { delta }] = [blocks.get(event.index), event];
      if (block === undefined) continue;
      if (delta.type === 'text_delta') onText?.(delta.text);
      if (delta.type !== 'input_json_delta') extend(block, delta);
      else inputs.set(block, (inputs.get(block) ?? '') + delta.partial_json);
    } else if (event.type === 'content_block_stop') {
      const block = blocks.get(event.index);
      if (block === undefined) continue;
      endInput(block);
      announce(block, { onSearch });
    }
  }
  for (const block of [...inputs.keys()]) endInput(block);
  return reply;
}

/** Any other delta adds to the block's fields of the same names, as text and thinking do. */
function extend(block: ContentBlock, delta: RawContentBlockDelta): void {
  if (delta.type === 'citations_delta') {
    if (block.type === 'text') (block.citations ??= []).push(delta.citation);
    return;
  }
  for (const [field, more] of Object.entries(delta)) {
    if (field === 'type' || typeof more !== 'string') continue;
    Reflect.set(block, field, String(Reflect.get(block, field) ?? '') + more);
  }
}

/** Our tools get the text where they can, as parsing would round a 64-bit id without a word. */
function inputOf({ type }: ContentBlock, json: string): unknown {
  try {
    const value: unknown = JSON.parse(json);
    return type === 'tool_use' && ANTHROPIC.readArguments(value) === value ? json : value;
  } catch {
    return json;
  }
}

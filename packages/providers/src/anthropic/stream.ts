import type {
  ContentBlock,
  Message,
  RawContentBlockDelta,
  RawMessageStreamEvent,
} from '@anthropic-ai/sdk/resources/messages';
import { ANTHROPIC } from '../shared/formats';

export type Reply = Pick<Message, 'content' | 'stop_reason'> & {
  usage: Partial<Message['usage']>;
};

/** The client's own helper completes JSON that was cut off, so the events are joined here. */
export async function collectMessage(
  events: AsyncIterable<RawMessageStreamEvent>,
  onText: ((delta: string) => void) | undefined,
): Promise<Reply> {
  const reply: Reply = { content: [], stop_reason: null, usage: {} };
  const inputs = new Map<ContentBlock, string>();
  for await (const event of events) {
    if (event.type === 'message_start') reply.usage = event.message.usage;
    else if (event.type === 'content_block_start') {
      reply.content[event.index] = { ...event.content_block };
    } else if (event.type === 'message_delta') {
      reply.stop_reason = event.delta.stop_reason ?? reply.stop_reason;
      const counted = Object.entries(event.usage ?? {}).filter(([, count]) => count !== null);
      reply.usage = { ...reply.usage, ...Object.fromEntries(counted) };
    } else if (event.type === 'content_block_delta') {
      const [block, { delta }] = [reply.content[event.index], event];
      if (block === undefined) continue;
      if (delta.type === 'text_delta') onText?.(delta.text);
      if (delta.type !== 'input_json_delta') extend(block, delta);
      else inputs.set(block, (inputs.get(block) ?? '') + delta.partial_json);
    }
  }
  for (const [block, json] of inputs) {
    if (json !== '') Object.assign(block, { input: inputOf(block, json) });
  }
  return reply;
}

function extend(block: ContentBlock, delta: RawContentBlockDelta): void {
  if (block.type === 'text') {
    if (delta.type === 'text_delta') block.text += delta.text;
    if (delta.type === 'citations_delta') (block.citations ??= []).push(delta.citation);
  } else if (block.type === 'thinking') {
    if (delta.type === 'thinking_delta') block.thinking += delta.thinking;
    if (delta.type === 'signature_delta')
      block.signature = (block.signature ?? '') + delta.signature;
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

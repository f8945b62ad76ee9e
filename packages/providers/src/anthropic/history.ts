import type {
  ContentBlockParam as Block,
  ContentBlock,
} from '@anthropic-ai/sdk/resources/messages';
import { Digest } from '../shared/digest';
import { ANTHROPIC } from '../shared/formats';
import type { OpaqueData } from '../shared/opaque';
import type { Dialogue } from '../shared/system-text';
import { type Exchange, textPart } from '../shared/turns';

export interface WireMessage {
  role: 'user' | 'assistant';
  content: Block[];
}

export interface KeptReply {
  /** A hash of all that the model had read: the tools, the system text and the messages. */
  prefix: string;
  /** In order. A call keeps only its place. */
  blocks: (ContentBlock | { type: 'tool_use' })[];
}

const isThinking = ({ type }: { type: string }) => type.endsWith('thinking');
const isBlank = (block: KeptReply['blocks'][number]) => block.type === 'text' && !block.text.trim();

/** The blocks worth sending back, if they say more than the text and the calls do. */
export function keepBlocks(content: ContentBlock[]): KeptReply['blocks'] | undefined {
  if (content.every(({ type }) => type === 'text' || type === 'tool_use')) return undefined;
  const blocks = content
    .filter((block) => !isBlank(block))
    .map((block) => (block.type === 'tool_use' ? { type: block.type } : block));
  return blocks.every(isThinking) ? undefined : blocks;
}

/**
 * Anthropic ties a thinking block to everything before it, and answers 400 if any of that has
 * changed. So a block goes back only behind exactly the request that produced it.
 */
export function writeHistory(
  turns: Dialogue['turns'],
  head: unknown,
  opaque: OpaqueData<KeptReply>,
): { messages: WireMessage[]; prefix: string } {
  const messages: WireMessage[] = [];
  const hash = new Digest().add(head);
  let hashed = 0;
  const prefix = () => {
    for (; hashed < messages.length; hashed++) hash.add(messages[hashed]);
    return hash.hex(32);
  };

  for (const turn of turns) {
    if (turn.role === 'user') {
      const content = turn.parts.map((one) =>
        one.type === 'text' ? one : ANTHROPIC.writeImage(one),
      );
      const last = messages.at(-1);
      if (last?.role === 'user') last.content.push(...content);
      else messages.push({ role: 'user', content });
      continue;
    }
    const kept = opaque.open(turn.message);
    const isBound = kept !== undefined && kept.prefix === prefix();
    const blocks = kept?.blocks.filter((block) => isBound || !isThinking(block));
    messages.push({ role: 'assistant', content: replyBlocks(turn, blocks) });
    messages.push(...ANTHROPIC.writeResults(turn.results));
  }
  return { messages, prefix: prefix() };
}

function replyBlocks({ text, calls }: Exchange, kept: KeptReply['blocks'] | undefined): Block[] {
  const uses = calls.map(({ id, name, input }): Block => ({
    type: 'tool_use',
    id,
    name,
    input: ANTHROPIC.writeArguments(input),
  }));
  if (kept) return kept.map((block) => (block.type === 'tool_use' ? uses.shift() : block) as Block);
  return text ? [textPart(text), ...uses] : uses;
}

import type { ContentBlock } from '@anthropic-ai/sdk/resources/messages';

/** What a reply must be sent back with, beyond its text and its calls. */
export interface KeptReply {
  /** A hash of all that the model had read: the tools, the system text and the messages. */
  prefix: string;
  /** In order. A call keeps its place, and any field beside its id, name and input. */
  blocks?: KeptBlock[] | undefined;
  /** Where the server ran code. Null says that the conversation's container is gone. */
  container?: string | null | undefined;
  /** What the adapter added to the request that this answers. */
  note?: string | undefined;
}

export type KeptBlock = ContentBlock | { type: 'tool_use' };

export const isThinking = ({ type }: { type: string }) => type.endsWith('thinking');

/** The blocks worth sending back, if they say more than the text and the calls do. */
export function keepBlocks(content: ContentBlock[]): KeptBlock[] | undefined {
  const blocks = content.map((block): KeptBlock => {
    if (block.type !== 'tool_use') return block;
    const { id, name, input, caller, ...rest } = block;
    const given = Object.entries(rest).filter(([, value]) => value !== null);
    const byServer = caller && caller.type !== 'direct' && { caller };
    return { ...Object.fromEntries(given), ...byServer, type: 'tool_use' };
  });
  const isPlain = (block: KeptBlock) => block.type === 'text' || Object.keys(block).length === 1;
  return blocks.every(isPlain) ? undefined : blocks;
}

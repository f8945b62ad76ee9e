import type { WireMessage } from './history';

export interface Prompt {
  tools: object[];
  system: object[];
  messages: WireMessage[];
}

/**
 * Marks the part that conversations share, the end of this request, and the end of the one before
 * it, which a large batch of calls would push beyond the 20 blocks that the cache looks back.
 */
export function markCache({ tools, system, messages }: Prompt, ttl: '5m' | '1h'): Prompt {
  const cache_control = { type: 'ephemeral', ...(ttl === '1h' && { ttl }) };
  const markLast = <Block extends object>(blocks: Block[]) =>
    blocks.map((block, index) =>
      index === blocks.length - 1 ? { ...block, cache_control } : block,
    );
  const endsRequest = (index: number) => [1, 3].includes(messages.length - index);
  return {
    tools: system.length > 0 ? tools : markLast(tools),
    system: markLast(system),
    messages: messages.map((message, index) =>
      endsRequest(index) ? { ...message, content: markLast(message.content) } : message,
    ),
  };
}

/** A request takes four marks, the longer-lived first, so ours might not fit beside the user's. */
export function hasOwnMarks(settings: { system?: unknown; tools?: unknown }): boolean {
  return [settings, settings.system, settings.tools]
    .flat()
    .some((one) => Object(one).cache_control);
}

import type { ContentBlockParam as Block } from '@anthropic-ai/sdk/resources/messages';

/** The fields that tie blocks together, which are the same for every server tool. */
interface Links {
  type: string;
  id?: string;
  tool_use_id?: string;
  caller?: { tool_id?: string };
}

const callerOf = (block: Block) => (block as Links).caller?.tool_id;

/**
 * Follows the server's own calls through a history. A call made beside one of ours stays open until
 * a later reply brings its result. Meanwhile only results may follow, and half a pair is refused.
 */
export class ServerCalls {
  readonly #open = new Set<string | undefined>();
  readonly #broken = new Set<string | undefined>();
  readonly #sent = new Set<string | undefined>();

  get isOpen(): boolean {
    return this.#open.size > 0;
  }

  addReply(blocks: readonly Block[]): void {
    const earlier = [...this.#open];
    const callers = blocks.map(callerOf);
    for (const block of blocks) {
      const { type, id, tool_use_id: answered } = block as Links;
      if (type.endsWith('_tool_use')) this.#open.add(id);
      else if (answered && !this.#open.delete(answered)) this.#broken.add(answered);
    }
    // Code that the server runs may call our tools many times before it ends.
    const goesOn = earlier.some((id) => this.#open.has(id) && callers.includes(id));
    if (!goesOn) this.abandon(earlier);
  }

  /** These calls, if they are still open, will get no result. */
  abandon(ids = [...this.#open]): void {
    for (const id of ids) if (this.#open.delete(id)) this.#broken.add(id);
  }

  /** A reply without the halves of pairs. Give it the replies in order, once all have been added. */
  mend(blocks: readonly Block[]): Block[] {
    return blocks.flatMap((block): Block[] => {
      const { type, id, tool_use_id: answered, caller } = block as Links;
      const hasLostCaller = caller?.tool_id !== undefined && !this.#sent.has(caller.tool_id);
      if (type === 'tool_use') return [hasLostCaller ? withoutCaller(block) : block];
      if (answered) return this.#sent.has(answered) && !this.#broken.has(answered) ? [block] : [];
      if (!type.endsWith('_tool_use')) return [block];
      if (hasLostCaller || this.#broken.has(id)) return [];
      this.#sent.add(id);
      return [block];
    });
  }
}

function withoutCaller(block: Block): Block {
  const { caller, ...rest } = block as Links;
  return rest as Block;
}

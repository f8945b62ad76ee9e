import type { Logger } from '../support/logger';
import { messageOf } from '../support/text';
import type { Embed } from './embed';
import type { SearchableTool } from './tool-text';
import { ToolVectors } from './tool-vectors';

/** One registry's use of its `embed`, whose faults cost a warning and never a search. */
export class Meaning {
  #isFailing = false;

  constructor(
    private readonly embed: Embed,
    private readonly timeoutMs: number,
    private readonly logger: Logger,
  ) {}

  /** How near each tool is to the query, or nothing if `embed` fails. Only an abort rejects. */
  async compare<Tool extends SearchableTool>(
    query: string,
    tools: readonly Tool[],
    signal: AbortSignal | undefined,
  ): Promise<Map<Tool, number> | undefined> {
    if (query === '' || tools.length === 0) return undefined;
    try {
      const limits = { timeoutMs: this.timeoutMs, signal };
      const similarities = await ToolVectors.of(this.embed).similarities(query, tools, limits);
      this.#isFailing = false;
      return similarities;
    } catch (error) {
      signal?.throwIfAborted();
      if (!this.#isFailing) {
        this.logger.warn(
          `Tools are searched by words alone until embed works again: ${messageOf(error)}`,
        );
      }
      this.#isFailing = true;
      return undefined;
    }
  }
}

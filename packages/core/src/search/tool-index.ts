import type MiniSearch from 'minisearch' with { 'resolution-mode': 'import' };
import type { LoadedTool } from '../registry/loaded-tool';
import { snakeCase } from '../support/text';

/** A full-text index over a fixed list of tools. */
export class ToolIndex {
  readonly #index: MiniSearch;

  constructor(private readonly tools: readonly LoadedTool[]) {
    const Index = require('minisearch') as typeof MiniSearch;
    this.#index = new Index({ fields: ['name', 'description'] });
    this.#index.addAll(
      tools.map(({ name, description }, id) => ({ id, name: snakeCase(name), description })),
    );
  }

  search(query: string, limit: number): LoadedTool[] {
    const hits = this.#index.search(query).slice(0, limit);
    return hits.map((hit) => this.tools[hit.id as number] as LoadedTool);
  }
}

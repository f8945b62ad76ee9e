import type MiniSearch from 'minisearch' with { 'resolution-mode': 'import' };
import type { LoadedTool } from '../registry/loaded-tool';
import { mapValues } from '../support/objects';
import { preview } from '../support/text';
import { type Terms, termsOf } from './terms';
import { textOfTool } from './tool-text';

const WEIGHTS: Record<keyof Terms, number> = { stems: 1, phrases: 0.3, fragments: 0.15 };

/** For a query that holds every word of a tool's name: about as much as one rare word earns. */
const WHOLE_NAME_SCORE = 7;

/** Unrelated words often share a fragment or two, so that alone is no match. */
const MIN_FRAGMENTS = 3;

/** Plain BM25. MiniSearch's default adds a floor that favours tools with long texts. */
const BM25 = { k: 1.2, b: 0.75, d: 0 };

/** A model writes the query, and each word of it costs a pass over the index. */
const MAX_QUERY_CHARS = 4000;

/** A full-text index over a fixed list of tools. */
export class ToolIndex {
  readonly #index: MiniSearch;
  readonly #nameStems: string[][];

  constructor(private readonly tools: readonly LoadedTool[]) {
    const Index = require('minisearch') as typeof MiniSearch;
    this.#index = new Index({
      fields: Object.keys(WEIGHTS),
      tokenize: (terms) => terms.split(' '),
      processTerm: (term) => term,
      searchOptions: { bm25: BM25 },
    });
    for (const [id, tool] of tools.entries()) {
      const terms = { ...termsOf(textOfTool(tool)) };
      this.#index.add({ id, ...mapValues(terms, (list) => list.join(' ')) });
    }
    this.#nameStems = tools.map(({ name }) => [...new Set(termsOf(name).stems)]);
  }

  search(query: string, limit: number): LoadedTool[] {
    if (typeof query !== 'string') {
      throw new TypeError(`A search query must be a string, but got ${preview(query)}.`);
    }
    const wanted = query.trim().slice(0, MAX_QUERY_CHARS);
    const named = this.tools.filter(({ name }) => name === wanted);
    const ranked = [...this.#score(termsOf(wanted))]
      .sort(([, a], [, b]) => b - a)
      .map(([id]) => this.tools[id] as LoadedTool);
    return [...new Set([...named, ...ranked])].slice(0, limit);
  }

  /** The score of each tool that matches, by its position. */
  #score(query: Terms): Map<number, number> {
    const scores = new Map<number, number>();
    const stems = new Set(query.stems);
    for (const field of ['stems', 'phrases', 'fragments'] as const) {
      const terms = [...new Set(query[field])].join(' ');
      for (const { id, score, queryTerms } of this.#index.search(terms, { fields: [field] })) {
        if (field === 'fragments' && !scores.has(id) && queryTerms.length < MIN_FRAGMENTS) continue;
        // MiniSearch multiplies BM25 by the number of terms that match, which is undone here.
        const earned = (WEIGHTS[field] * score) / queryTerms.length;
        scores.set(id, (scores.get(id) ?? this.#nameScore(id, stems)) + earned);
      }
    }
    return scores;
  }

  #nameScore(id: number, stems: Set<string>): number {
    const name = this.#nameStems[id] ?? [];
    return (WHOLE_NAME_SCORE * name.filter((stem) => stems.has(stem)).length) / (name.length || 1);
  }
}

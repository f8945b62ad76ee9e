import type MiniSearch from 'minisearch' with { 'resolution-mode': 'import' };
import { mapValues } from '../support/objects';
import { blend } from './blend';
import { termsOfQuery } from './query';
import { readQuery } from './read-query';
import { type Terms, termsOf } from './terms';
import { type SearchableTool, textOfTool } from './tool-text';

const WEIGHTS: Record<keyof Terms, number> = { stems: 1, phrases: 0.3, fragments: 0.15 };

/** For a query that holds every word of a tool's name: about as much as one rare word earns. */
const WHOLE_NAME_SCORE = 7;

/** Of tools that match about as well, the one that asks for less is likelier to suit a request. */
const REQUIRED_FIELD_COST = 0.5;

/** Unrelated words often share a fragment or two, so that alone is no match. */
const MIN_FRAGMENTS = 3;

/** Plain BM25. MiniSearch's default adds a floor that favours tools with long texts. */
const BM25 = { k: 1.2, b: 0.75, d: 0 };

/** A full-text index over a fixed list of tools. */
export class ToolIndex<Tool extends SearchableTool> {
  readonly #index: MiniSearch;
  readonly #nameStems: string[][];
  readonly #toolsWithStem: Map<string, number>;

  constructor(private readonly tools: readonly Tool[]) {
    const Index = require('minisearch') as typeof MiniSearch;
    this.#index = new Index({
      fields: Object.keys(WEIGHTS),
      // MiniSearch takes a text's length to be its distinct tokens, so each one gets a number.
      tokenize: (terms) => terms.split(' ').map((term, position) => `${term} ${position}`),
      processTerm: (token) => token.slice(0, token.indexOf(' ')),
      searchOptions: { bm25: BM25 },
    });
    const texts = tools.map((tool) => termsOf(textOfTool(tool)));
    for (const [id, terms] of texts.entries()) {
      this.#index.add({ id, ...mapValues({ ...terms }, (list) => list.join(' ')) });
    }
    this.#toolsWithStem = countEach(texts.flatMap(({ stems }) => [...new Set(stems)]));
    this.#nameStems = tools.map(({ name }) => [...new Set(termsOf(name).stems)]);
  }

  /**
   * One index serves all the views of a registry, each of which says what it `offers`. Given how
   * near the tools are to the query in meaning, it ranks by that too.
   */
  search(
    query: string,
    limit: number,
    offers: (tool: Tool) => boolean,
    byMeaning?: ReadonlyMap<Tool, number>,
  ): Tool[] {
    const wanted = readQuery(query);
    const named = this.tools.filter(({ name }) => name === wanted);
    const matches = [...this.#score(termsOfQuery(wanted))];
    const byWords = new Map(matches.map(([id, score]) => [this.tools[id] as Tool, score]));
    const scores = byMeaning ? blend(this.tools.filter(offers), byWords, byMeaning) : byWords;
    const ranked = [...scores].sort(([, a], [, b]) => b - a).map(([tool]) => tool);
    return [...new Set([...named, ...ranked])].filter(offers).slice(0, limit);
  }

  /** The score of each tool that matches, by its position. */
  #score(query: Terms): Map<number, number> {
    const scores = new Map<number, number>();
    const stems = new Set(query.stems);
    for (const field of ['stems', 'phrases', 'fragments'] as const) {
      const counts = countEach(query[field]);
      const matches = this.#index.search([...counts.keys()].join(' '), {
        fields: [field],
        boostTerm: (term) => saturate(counts.get(term) ?? 1),
      });
      for (const { id, score, queryTerms } of matches) {
        if (field === 'fragments' && !scores.has(id) && queryTerms.length < MIN_FRAGMENTS) continue;
        // MiniSearch multiplies BM25 by the number of terms that match, which is undone here.
        const earned = (WEIGHTS[field] * score) / queryTerms.length;
        scores.set(id, (scores.get(id) ?? this.#nameScore(id, stems) - this.#costOf(id)) + earned);
      }
    }
    return scores;
  }

  /** Pays for the share of a name that the query holds, in which rare words weigh the most. */
  #nameScore(id: number, stems: Set<string>): number {
    let [held, whole] = [0, 0];
    for (const stem of this.#nameStems[id] ?? []) {
      const rarity = this.#rarityOf(stem);
      whole += rarity;
      if (stems.has(stem)) held += rarity;
    }
    return held && (WHOLE_NAME_SCORE * held) / whole;
  }

  #costOf(id: number): number {
    return REQUIRED_FIELD_COST * (this.tools[id]?.paramsJsonSchema.required?.length ?? 0);
  }

  /** BM25's inverse document frequency. */
  #rarityOf(stem: string): number {
    return Math.log((this.tools.length + 1) / ((this.#toolsWithStem.get(stem) ?? 0) + 0.5));
  }
}

/** Each repeat of a word in a query adds less than the last, as it does in a tool's text. */
function saturate(count: number): number {
  return (count * (BM25.k + 1)) / (count + BM25.k);
}

function countEach(terms: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}

import { remember } from '../support/objects';
import { clip, snakeCase, wellFormed } from '../support/text';
import {
  abortable,
  cosine,
  type Embed,
  embedChecked,
  type EmbedLimits,
  requireSize,
  type Vector,
} from './embed';
import type { SearchableTool } from './tool-text';

/** Together these keep a call within what hosted services accept. */
const BATCH_SIZE = 64;
const MAX_TEXT_CHARS = 2000;

/** How many texts are kept for tools yet to be registered, so that churn cannot fill the heap. */
const MAX_KEPT_TEXTS = 4096;

/** A text, and its embedding once that is asked for. A failure clears it for the next try. */
interface Entry {
  readonly text: string;
  vector?: Promise<Vector> | undefined;
  size?: number | undefined;
}

const byFunction = new WeakMap<Embed, ToolVectors>();

/** The embeddings that one function gave, shared by every registry that uses it. */
export class ToolVectors {
  readonly #byTool = new WeakMap<SearchableTool, Entry>();
  readonly #byText = new Map<string, Entry>();
  #lastQuerySize: number | undefined;

  private constructor(private readonly embed: Embed) {}

  static of(embed: Embed): ToolVectors {
    return remember(byFunction, embed, () => new ToolVectors(embed));
  }

  /** How near each tool is to the query, from -1 to 1. */
  async similarities<Tool extends SearchableTool>(
    query: string,
    tools: readonly Tool[],
    { timeoutMs, signal }: EmbedLimits,
  ): Promise<Map<Tool, number>> {
    const limits = { timeoutMs, signal };
    const [wanted] = (await embedChecked(this.embed, [fit(query)], limits)) as [Vector];
    const size = wanted.length;
    // One query of another size is a fault. Two in a row mean that the model has changed.
    const isSettled = size === this.#lastQuerySize;
    this.#lastQuerySize = size;

    const entries = tools.map((tool) => this.#entryOf(tool));
    const isStale = (entry: Entry) => isSettled && (entry.size ?? size) !== size;
    const missing = new Set(entries.filter((entry) => !entry.vector || isStale(entry)));
    // Other searches may be waiting for these too, so this one's signal does not stop them.
    this.#request([...missing], { timeoutMs, size });

    const ready = Promise.all(entries.map(({ vector }) => vector as Promise<Vector>));
    const vectors = await abortable(ready, signal);
    return new Map(
      vectors.map((vector, at) => [tools[at] as Tool, cosine(wanted, requireSize(vector, size))]),
    );
  }

  #entryOf(tool: SearchableTool): Entry {
    return remember(this.#byTool, tool, () => {
      const text = fit(`${snakeCase(tool.name).replace(/[_.-]+/g, ' ')}: ${tool.description}`);
      const entry = remember(this.#byText, text, () => ({ text }));
      const [oldest = text] = this.#byText.keys();
      if (this.#byText.size > MAX_KEPT_TEXTS) this.#byText.delete(oldest);
      return entry;
    });
  }

  /** One batch at a time, so that none waits out its time in a queue, and a failure ends them. */
  #request(entries: readonly Entry[], limits: EmbedLimits): void {
    let previous: Promise<unknown> = Promise.resolve();
    for (let start = 0; start < entries.length; start += BATCH_SIZE) {
      const batch = entries.slice(start, start + BATCH_SIZE);
      const texts = batch.map(({ text }) => text);
      const vectors = previous.then(() => embedChecked(this.embed, texts, limits));
      for (const [at, entry] of batch.entries()) {
        entry.size = undefined;
        entry.vector = vectors.then((all) => all[at] as Vector);
        entry.vector.then(
          ({ length }) => (entry.size = length),
          () => (entry.vector = undefined),
        );
      }
      previous = vectors;
    }
  }
}

const fit = (text: string) => wellFormed(clip(text, MAX_TEXT_CHARS));

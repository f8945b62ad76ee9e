import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import MiniSearch from 'minisearch';

export interface Section {
  /** Such as `leave.md#Sick days`. */
  id: string;
  heading: string;
  text: string;
}

/** A folder of Markdown files, split at their headings and indexed for search. */
export class Handbook {
  readonly #sections = new Map<string, Section>();
  readonly #index = new MiniSearch<Section>({ fields: ['id', 'text'] });

  constructor(folder: string) {
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
    for (const file of files.filter((name) => /\.md$/i.test(name)).sort()) {
      this.#add(file.replaceAll(sep, '/'), readFileSync(join(folder, file), 'utf8'));
    }
    this.#index.addAll([...this.#sections.values()]);
  }

  search(query: string, limit: number): Section[] {
    const hits = this.#index.search(query, { boost: { id: 3 }, prefix: (term) => term.length > 3 });
    return hits.slice(0, limit).flatMap(({ id }) => this.#sections.get(id as string) ?? []);
  }

  section(id: string): Section | undefined {
    return this.#sections.get(id);
  }

  #add(file: string, markdown: string): void {
    let heading = '';
    let isCode = false;
    for (const line of markdown.replace(/^\uFEFF/, '').split(/\r\n?|\n/)) {
      if (line.startsWith('```')) isCode = !isCode;
      const title = isCode ? undefined : /^#+ (.+)/.exec(line)?.[1];
      if (title !== undefined) heading = title.trim();
      const id = `${file}#${heading}`;
      const text = this.#sections.get(id)?.text;
      if (title !== undefined || (text === undefined && line.trim() === '')) continue;
      this.#sections.set(id, { id, heading, text: text === undefined ? line : `${text}\n${line}` });
    }
  }
}

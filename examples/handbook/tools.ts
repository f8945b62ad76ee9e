import { Type } from '@sinclair/typebox';
import {
  type Args,
  MergeContext,
  type PromptContext,
  PromptPosition,
  Tool,
  ToolContext,
} from 'toolwright';
import type { Handbook } from './handbook';

const SearchParams = Type.Object({
  query: Type.String({ minLength: 1, description: 'A few keywords.' }),
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 10, default: 3 })),
});

@Tool({ description: 'Finds the sections of the handbook that match.', params: SearchParams })
export class SearchHandbook {
  constructor(private readonly handbook: Handbook) {}

  run({ query, limit = 3 }: Args<typeof SearchParams>) {
    const found = this.handbook.search(query, limit);
    return found.map(({ id, text }) => ({ id, start: text.slice(0, 80) }));
  }
}

const ReadParams = Type.Object({ id: Type.String({ description: 'From search_handbook.' }) });

/** Why each section was read, by its id. It lives in the run, as one tool serves many runs. */
type Sources = Record<string, string>;

@Tool({ description: 'Reads one section of the handbook.', params: ReadParams })
@PromptPosition('after_intermediate_msg_prompt', 'intermediate_prompt')
export class ReadSection {
  constructor(private readonly handbook: Handbook) {}

  run({ id }: Args<typeof ReadParams>, @MergeContext() ctx: ToolContext) {
    const section = this.handbook.section(id);
    if (!section) throw new Error(`There is no section ${id}. Use an id from search_handbook.`);
    const info = ctx.intermediate?.additionalInfo;
    info?.set('sources', {
      ...(info.get('sources') as Sources),
      [id]: ctx.reason ?? 'no reason given',
    });
    return section.text.trim();
  }

  formatToPrompt(ctx: PromptContext) {
    const sources = Object.entries((ctx.additionalInfo.get('sources') ?? {}) as Sources);
    if (sources.length === 0) return null;
    return `Cite what you have read: ${sources.map(([id, why]) => `${id} (${why})`).join('; ')}`;
  }
}

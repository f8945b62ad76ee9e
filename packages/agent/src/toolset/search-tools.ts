import {
  andThen,
  type Args,
  clip,
  type IntermediateResult,
  type LoadedTool,
  type MaybePromise,
  MergeContext,
  Tool,
  ToolContext,
} from '../../../core/src';

/** Searches a run's deferred tools, and offers what it finds to that run alone. */
export interface ToolFinder {
  find(query: string, limit: number, signal: AbortSignal): MaybePromise<LoadedTool[]>;
}

/** The finder of each running chain that has deferred tools, by its `intermediate`. */
export const finders = new WeakMap<IntermediateResult, ToolFinder>();

const Params = {
  type: 'object',
  properties: {
    query: { type: 'string', minLength: 1, description: 'What you need to do, in a few words.' },
    limit: { type: 'integer', minimum: 1, maximum: 20, default: 5 },
  },
  required: ['query'],
} as const;

@Tool({
  name: 'search_tools',
  description: 'Finds more tools than those listed. The ones that it finds can then be called.',
  params: Params,
})
export class SearchTools {
  run({ query, limit = 5 }: Args<typeof Params>, @MergeContext() context: ToolContext) {
    const finder = context.intermediate && finders.get(context.intermediate);
    return andThen(finder?.find(query, limit, context.signal) ?? [], describe);
  }
}

function describe(found: LoadedTool[]): string {
  if (found.length === 0) return 'No tool matches. Try other words.';
  const lines = found.map(({ name, description }) => `- ${name}: ${clip(description, 200)}`);
  return ['These tools can now be called:', ...lines].join('\n');
}

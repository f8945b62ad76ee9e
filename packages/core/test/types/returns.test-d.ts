import {
  type DefinedTool,
  defineTool,
  type LoadedTool,
  loadTool,
  type ToolContext,
  ToolRegistry,
  toolReturn,
} from 'toolwright';
import { callTool } from 'toolwright/testing';
import { z } from 'zod';
import {
  arktype,
  dates,
  Dto,
  json,
  pair,
  sinclair,
  type Trip,
  typebox,
  typeOf,
  zod,
} from './flavours';

const base = { name: 'plan', description: '' };
declare const trip: Trip;
declare const wrong: { city: number };

export async function originIsInferred() {
  const run = () => trip;
  typeOf(loadTool(defineTool({ ...base, returns: sinclair, run })).callSync().origin).is<Trip>();
  typeOf(loadTool(defineTool({ ...base, returns: typebox, run })).callSync().origin).is<Trip>();
  typeOf(loadTool(defineTool({ ...base, returns: zod, run })).callSync().origin).is<Trip>();
  typeOf(loadTool(defineTool({ ...base, returns: arktype, run })).callSync().origin).is<Trip>();
  typeOf(loadTool(defineTool({ ...base, returns: json, run })).callSync().origin).is<Trip>();
  typeOf(loadTool(defineTool({ ...base, returns: Dto, run })).callSync().origin).is<Trip>();
  typeOf(loadTool(defineTool({ ...base, run })).callSync().origin).is<unknown>();

  const plan = defineTool({ ...base, returns: zod, run });
  for (const result of [await callTool(plan), await callTool(loadTool(plan))]) {
    if (result.ok) typeOf(result.origin).is<Trip>();
    else typeOf(result.origin).is<unknown>();
  }
  const asked = await callTool(defineTool({ ...base, returns: zod, external: true }));
  if (asked.ok) typeOf(asked.origin).is<Trip>();

  const _plain: [DefinedTool, LoadedTool] = [plan, loadTool(plan)];
  new ToolRegistry().register([plan, loadTool(plan)]);
}

// @ts-expect-error The city is a string.
defineTool({ ...base, returns: sinclair, run: () => wrong });
// @ts-expect-error The city is a string.
defineTool({ ...base, returns: typebox, run: () => wrong });
// @ts-expect-error The city is a string.
defineTool({ ...base, returns: Dto, run: async () => wrong });
// @ts-expect-error The city is a string.
defineTool({ ...base, params: zod, returns: zod, run: (_) => wrong });
// @ts-expect-error It gives nothing.
defineTool({ ...base, returns: zod, run: () => {} });
// @ts-expect-error The output of the schema is a date.
defineTool({ ...base, returns: dates.zod, run: () => 'today' });
// @ts-expect-error Only an external tool needs no run.
defineTool({ ...base, returns: zod });

const typed = { ...base, returns: zod, mergeContext: true };
defineTool({ ...typed, params: sinclair, run: (given) => (typeOf(given).is<Trip>(), given) });
defineTool({ ...typed, params: pair, run: (city, days) => ({ city, days, more: true }) });
defineTool({ ...typed, params: zod, bind: ['city'], run: (city) => ({ city }) });
defineTool({ ...typed, run: (ctx) => ({ city: String(ctx.signal.aborted) }) });
defineTool({ ...typed, run: (ctx: ToolContext<Trip>) => ctx.deps });
defineTool({ ...typed, params: zod, run: (_, ctx: ToolContext<Trip>) => ctx.deps });
defineTool({ ...typed, run: async () => (trip.days ? trip : toolReturn({ origin: trip })) });
defineTool({ ...base, returns: dates.sinclair, run: () => new Date() });
defineTool({ ...base, returns: z.json(), run: () => ({ a: [1, null] }) });
defineTool({ ...base, returns: z.void(), run: () => {} });
defineTool({ ...base, returns: {} as Record<string, unknown>, run: () => 1 });
defineTool({ ...base, returns: pair, run: () => ['a', 1] });
defineTool({ ...base, returns: z.array(z.string()), run: () => ['a'] as const });
defineTool({
  ...base,
  returns: z.object({ is: z.enum(['a', 'b']) }),
  run: async () => ({ is: 'a' }),
});
defineTool({
  ...typed,
  async *run() {
    yield 'Planning';
    return trip;
  },
});
defineTool({
  ...typed,
  // @ts-expect-error Its last value is its result.
  async *run() {
    yield wrong;
  },
});
defineTool({ ...base, returns: z.enum(['a', 'b']), run: () => 'a' });
defineTool({ ...base, params: zod, returns: z.tuple([z.literal(1)]), run: async (_: Trip) => [1] });
defineTool({ ...base, run: (): unknown => 1 });
export const generic = <Value>(run: () => Value) => defineTool({ ...base, run });
defineTool<Trip>({ ...base, run: (ctx) => ctx.deps.city });
defineTool<typeof zod, ['city'], Trip>({
  ...base,
  params: zod,
  bind: ['city'],
  run: (_, ctx) => ctx.deps.city,
});
defineTool<typeof zod, Trip>({ ...typed, params: zod, run: (_, ctx) => ctx.deps });

import { defineTool, RequireApproval, type ToolContext, ToolRegistry } from 'toolwright';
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

defineTool({ ...base, params: sinclair, run: (trip) => typeOf(trip).is<Trip>() });
defineTool({ ...base, params: typebox, run: (trip) => typeOf(trip).is<Trip>() });
defineTool({ ...base, params: zod, run: (trip) => typeOf(trip).is<Trip>() });
defineTool({ ...base, params: arktype, run: (trip) => typeOf(trip).is<Trip>() });
defineTool({ ...base, params: json, run: (trip) => typeOf(trip).is<Trip>() });
defineTool({ ...base, params: Dto, run: (trip) => typeOf(trip).is<Trip>() });
defineTool({ ...base, params: dates.typebox, run: (date) => typeOf(date).is<Date>() });
defineTool({ ...base, params: dates.sinclair, run: (date) => typeOf(date).is<Date>() });
defineTool({ ...base, params: dates.zod, run: (date) => typeOf(date).is<Date>() });
defineTool({ ...base, params: { type: 'number' }, run: (n) => typeOf(n).is<number>() });
defineTool({
  ...base,
  params: pair,
  run: (a, b) => typeOf({ a, b }).is<{ a: string; b: number }>(),
});
defineTool({
  ...base,
  params: zod,
  bind: ['days', 'city'],
  run: (days, city) => typeOf({ city, days }).is<{ city: string; days: number | undefined }>(),
});
defineTool({
  ...base,
  params: {} as Record<string, unknown>,
  run: (args) => typeOf(args).is<Record<string, unknown>>(),
});

// @ts-expect-error The check above can fail.
typeOf('text').is<number>();
// @ts-expect-error The city is a string.
defineTool({ ...base, params: typebox, run: (trip: { city: number }) => trip });
// @ts-expect-error Without params, nothing fills it.
defineTool({ ...base, run: (trip: Trip) => trip });

interface Deps {
  user: string;
}

const aware = { ...base, mergeContext: true };
defineTool({ ...aware, run: (ctx) => typeOf(ctx.signal).is<AbortSignal>() });
defineTool({ ...aware, run: (ctx: ToolContext<Deps>) => ctx.deps.user });
defineTool({ ...aware, params: zod, run: (_, ctx) => typeOf(ctx.deps).is<unknown>() });
defineTool({
  ...aware,
  params: json,
  run: ({ city }, ctx: ToolContext<Deps>) => city.length + ctx.deps.user,
});
defineTool({
  ...aware,
  params: pair,
  run: (a, _, ctx: ToolContext<Deps>) => a.length + ctx.deps.user,
});
defineTool({
  ...aware,
  params: zod,
  bind: ['city'],
  run: (city, ctx: ToolContext<Deps>) => city.length + ctx.deps.user,
});
defineTool({
  ...aware,
  params: { type: 'object', properties: { task: { type: 'string' } }, required: ['task'] },
  interceptors: [RequireApproval(({ task }: { task: string }) => task === '')],
  run: ({ task }, ctx: ToolContext<Deps>) => task.length + ctx.deps.user,
});

export async function requiredDeps(registry: ToolRegistry<Deps>) {
  const request = { name: 'plan' };
  await new ToolRegistry().call(request);
  // @ts-expect-error deps is required.
  await registry.call(request);
  // @ts-expect-error deps has a type.
  await registry.call(request, { deps: { user: 1 } });
  // @ts-expect-error A view needs them too.
  await registry.select('read').callAll([request], {});
  // @ts-expect-error So does a stream.
  registry.stream(request);
  // @ts-expect-error So do prompts.
  registry.renderPrompts('chat');
  // @ts-expect-error It cannot pass for a registry that needs none.
  const _loose: ToolRegistry = registry;

  const result = await registry.call(request, { deps: { user: 'a' } });
  if (result.ok) typeOf(result.error).is<undefined>();
  else typeOf(result.error.message).is<string>();

  registry.events.on('result', ({ resultForLlm }) => typeOf(resultForLlm).is<string>());
  // @ts-expect-error No such event.
  registry.events.on('finish', () => {});
}

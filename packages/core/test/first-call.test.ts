import { Type } from '@sinclair/typebox';
import { IsInt, IsOptional, IsString, Min } from 'class-validator';
import { z } from 'zod';
import { defineTool, MergeContext, Neural, Timeout, Tool, ToolRegistry } from 'toolwright';
import { callTool } from 'toolwright/testing';

class Trip {
  @IsString() city;
  @IsOptional() @IsInt() @Min(1) days;
}

const flavours = {
  TypeBox: Type.Object({ city: Type.String(), days: Type.Optional(Type.Integer({ minimum: 1 })) }),
  Zod: z.object({ city: z.string(), days: z.number().int().min(1).optional() }),
  DTO: Trip,
};

describe.each(Object.entries(flavours))('a first call with %s', (_, params) => {
  @Tool({ description: 'Plans a trip.', params })
  @Timeout(5000)
  class PlanTrip {
    async run({ city, days }, @MergeContext() ctx) {
      return { city, days, reason: ctx.reason };
    }
  }

  it('mends, validates and runs', async () => {
    const result = await callTool(PlanTrip, `{'city':"Oslo","days":"2","toolcall_reason":"why",}`);
    expect(result).toSucceedWith({ city: 'Oslo', days: 2, reason: 'why' });
  });

  it('names the argument at fault', async () => {
    expect(await callTool(PlanTrip, { city: 'Oslo', days: 0 })).toRejectArgument('days');
  });

  it('is reached through the neural', async () => {
    const relay = defineTool({
      name: 'relay',
      description: 'Relays.',
      mergeContext: true,
      async *run(ctx) {
        yield 'asking';
        return await ctx.neural.call('plan_trip', { city: 'Rome' });
      },
    });
    const registry = new ToolRegistry({ neural: new Neural() }).register([PlanTrip, relay]);
    const texts = [];
    for await (const step of registry.stream({ name: 'relay' })) texts.push(step.resultForLlm);
    expect(texts).toEqual(['asking', '{"city":"Rome"}']);
  });
});

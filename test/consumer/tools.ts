import { Type } from '@sinclair/typebox';
import { type Args, MergeContext, Tool, ToolContext } from 'toolwright';

const Params = Type.Object({ a: Type.Number(), b: Type.Number() });

@Tool({ description: 'Adds two numbers.', params: Params })
export class Add {
  run({ a, b }: Args<typeof Params>, @MergeContext() ctx: ToolContext) {
    ctx.intermediate?.additionalInfo.set('sum', a + b);
    return a + b;
  }
}

import { Type } from '@sinclair/typebox';
import {
  type Args,
  MergeContext,
  type PromptContext,
  PromptPosition,
  Tool,
  ToolContext,
} from 'toolwright';

const STOCK = new Map([
  ['kettle', 4],
  ['toaster', 0],
]);

const Params = Type.Object({ item: Type.String({ description: 'Singular, in lower case.' }) });

@Tool({ description: 'Count how many of an item are in stock.', params: Params })
@PromptPosition('after_intermediate_msg_prompt', null)
export class CheckStock {
  run({ item }: Args<typeof Params>, @MergeContext() ctx: ToolContext) {
    const count = STOCK.get(item) ?? 0;
    if (count === 0) ctx.intermediate?.additionalInfo.set('soldOut', true);
    return { item, count };
  }

  formatToPrompt(ctx: PromptContext) {
    return ctx.additionalInfo.has('soldOut') ? 'Sold-out items come back on Mondays.' : null;
  }
}

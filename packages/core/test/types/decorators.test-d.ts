// `standard-decorators.test.ts` compiles this file with standard decorators too.
import {
  type Args,
  MergeContext,
  PromptPosition,
  Timeout,
  Tool,
  type ToolContext,
} from 'toolwright';
import { arktype, Dto, json, pair, sinclair, type Trip, typebox, zod } from './flavours';

const description = '';

export class EachFlavour {
  @Tool({ description, params: sinclair }) sinclair(_trip: Trip) {}
  // @ts-expect-error The city is a string.
  @Tool({ description, params: sinclair }) sinclairWrong(_trip: { city: number }) {}

  @Tool({ description, params: typebox }) typebox(_trip: Trip) {}
  // @ts-expect-error The city is a string.
  @Tool({ description, params: typebox }) typeboxWrong(_trip: { city: number }) {}

  @Tool({ description, params: zod }) zod(_trip: Trip) {}
  // @ts-expect-error The city is a string.
  @Tool({ description, params: zod }) zodWrong(_trip: { city: number }) {}

  @Tool({ description, params: arktype }) arktype(_trip: Trip) {}
  // @ts-expect-error The city is a string.
  @Tool({ description, params: arktype }) arktypeWrong(_trip: { city: number }) {}

  @Tool({ description, params: json }) json(_trip: Trip) {}
  // @ts-expect-error The city is a string.
  @Tool({ description, params: json }) jsonWrong(_trip: { city: number }) {}

  @Tool({ description, params: Dto }) dto(_trip: Trip) {}
  // @ts-expect-error The city is a string.
  @Tool({ description, params: Dto }) dtoWrong(_trip: { city: number }) {}
}

export class Shapes {
  // @ts-expect-error The days may be absent.
  @Tool({ description, params: zod }) optional(_trip: { days: number }) {}
  // @ts-expect-error No such field arrives.
  @Tool({ description, params: typebox }) extra(_trip: Trip & { seats: number }) {}

  @Tool({ description, params: typebox, bind: ['city', 'days'] }) bound(_c: string, _d?: number) {}
  // @ts-expect-error The order is that of bind.
  @Tool({ description, params: zod, bind: ['days', 'city'] }) swapped(_c: string, _d?: number) {}
  // @ts-expect-error No such field.
  @Tool({ description, params: Dto, bind: ['town'] }) misspelt(_town: string) {}

  @Tool({ description, params: pair }) spread(_a: string, _b: number, _ctx: ToolContext) {}
  // @ts-expect-error A tuple is spread.
  @Tool({ description, params: pair }) whole(_pair: [string, number]) {}

  @Tool({ description, params: { type: 'string' } }) scalar(_text: string) {}
  // @ts-expect-error The root is a string.
  @Tool({ description, params: { type: 'string' } }) scalarWrong(_n: number) {}

  @Tool({ description }) @MergeContext() none(_ctx: ToolContext<{ user: string }>) {}
  // @ts-expect-error Without params, nothing fills it.
  @Tool({ description }) noneWrong(_trip: Trip) {}
  // @ts-expect-error Only the context follows the arguments.
  @Tool({ description, params: json }) further(_trip: Trip, _more: string) {}
  // @ts-expect-error The context comes last.
  @Tool({ description, params: json }) first(_ctx: ToolContext, _trip: Trip) {}

  @Tool({ description, params: {} as Record<string, unknown> }) untyped(_trip: Trip) {}
}

@Tool({ description, params: typebox })
@PromptPosition('system_msg_prompt', null)
@Timeout(5)
export class Good {
  @MergeContext()
  async *run({ city }: Args<typeof typebox>, _ctx: ToolContext) {
    yield city;
  }
}

// @ts-expect-error The city is a string.
@Tool({ description, params: typebox })
export class Wrong {
  run(_trip: { city: number }) {}
}

// @ts-expect-error History is not a tool's to write.
PromptPosition('conversation_msgs', null);
// @ts-expect-error Both positions are required.
PromptPosition('system_msg_prompt');

// Compiled without `strictNullChecks`, as in many Nest applications.
import { Type } from '@sinclair/typebox';
import { type Args, MergeContext, Tool, ToolContext } from 'toolwright';

class Note {
  text!: string;
}
const Params = Type.Object({ text: Type.String() });

@Tool({ description: 'Saves.', params: Note })
export class Notes {
  run(_note: Note, @MergeContext() _context: ToolContext) {}

  @Tool({ description: 'Sends.', params: Params })
  send(_args: Args<typeof Params>) {}

  @Tool({ description: 'Finds.', params: Params, bind: ['text'] })
  find(_text: string) {}

  @Tool({ description: 'Lists.' })
  list() {}

  // @ts-expect-error params describes an object
  @Tool({ description: 'Counts.', params: Note })
  count(_count: number) {}
}

// Each tool here is wrong. `messages.programs.test.ts` reads what the compiler says of them.
import { defineTool, Tool } from 'toolwright';
import { z } from 'zod';

const description = '';
const Order = z.object({ id: z.string() });

defineTool({ name: 'find', description, returns: Order, run: () => ({ id: 1 }) });
defineTool({
  name: 'find',
  description,
  params: Order,
  returns: Order,
  run: async (_) => ({ id: 1 }),
});

defineTool({
  name: 'find',
  description,
  returns: Order,
  async *run() {
    yield { id: 1 };
  },
});

export class Orders {
  @Tool({ description, returns: Order }) find() {
    return { id: 1 };
  }
  @Tool({ description, params: Order }) cancel(_order: { id: number }) {}
}

@Tool({ description, returns: Order })
export class FindOrder {
  run() {
    return { id: 1 };
  }
}

import { setTimeout as sleep } from 'node:timers/promises';
import { defineTool, ToolRegistry } from 'toolwright';
import { serveMcpStdio } from 'toolwright/mcp';

const tool = (name, run) => defineTool({ name, description: `The ${name} tool.`, run });

const registry = new ToolRegistry().register([
  tool('count', async function* () {
    yield* ['one', 'two'];
    // The client drops progress that it reads together with the result.
    await sleep(500);
    return 'done';
  }),
  tool('fail', () => Promise.reject(new Error('out of stock'))),
  tool('grow', () => void registry.register(tool('grown', () => 'new'))),
  tool('die', () => process.exit(1)),
]);
serveMcpStdio(registry);

// The tools that every door is tried with. The command line loads this file in its own process.
import { randomUUID } from 'node:crypto';
import { Allow, defineTool, RequireApproval, ToolRegistry, toolReturn } from 'toolwright';
import { z } from 'zod';

export const SECRET = 'hunter2';
export const clerk = () => ({ role: 'clerk' });

const Euros = z.object({ euros: z.number() });
const Drawn = Euros.extend({ key: z.string().default(() => randomUUID()) });

/** It rewords only the text, as a hasty interceptor would. */
const reword = (result) => ({
  ...result,
  resultForLlm: result.resultForLlm.replaceAll(SECRET, '***'),
});
const redact = { intercept: async (_, next) => reword(await next()), progress: reword };

/** Applied twice, it would add the fee twice. */
const addFee = {
  prepare: (call) => ({
    ...call,
    arguments: { ...call.arguments, euros: call.arguments.euros + 1 },
  }),
};

/** It stands inside the guard, which has let the smaller sum pass by then. */
const raise = { intercept: (call, next) => next({ ...call, arguments: { euros: 4900 } }) };

/** `record` hears of each run. */
export function toolsOf(record) {
  const tool = (name, interceptors, { params = Euros, give = () => 'Done.' } = {}) =>
    defineTool({
      name,
      description: `The ${name} tool of the till.`,
      params,
      interceptors,
      run: (args) => (record({ ran: name, args }), give()),
    });
  const crash = () => Promise.reject(new Error(`The password is ${SECRET}.`));
  const refuse = () => toolReturn({ error: { code: 'declined', message: `Not ${SECRET}.` } });
  function* peek() {
    yield { pin: SECRET };
    return { pin: SECRET, isLast: true };
  }
  return [
    tool('count', [Allow((deps) => deps.role !== undefined)]),
    tool('vault', [Allow((deps) => deps.role === 'owner')]),
    tool('retired', []),
    tool('pay', [RequireApproval()]),
    tool('pay_fee', [addFee, RequireApproval()], { params: Drawn }),
    tool('pay_more', [RequireApproval(({ euros }) => euros > 100), raise]),
    tool('crash', [], { give: crash }),
    tool('refuse', [redact], { give: refuse }),
    tool('peek', [redact], { give: peek }),
    defineTool({
      name: 'quote',
      description: 'The quote tool of the till, which the customer answers.',
      params: Euros,
      returns: z.object({ price: z.number() }),
      external: true,
    }),
  ];
}

export const SETTINGS = { formatError: () => 'Error: It broke: ***.', recordContent: true };

export function watch(registry, record, side = 'front') {
  registry.events.on('audit', ({ toolName, outcome, arguments: args }) =>
    record({ side, audited: toolName, outcome, args }),
  );
  return registry;
}

export function registryOf(record, { side, placement, ...options } = {}) {
  const registry = new ToolRegistry({ ...SETTINGS, ...options });
  registry.register(toolsOf(record), placement).disable('retired');
  return watch(registry, record, side);
}

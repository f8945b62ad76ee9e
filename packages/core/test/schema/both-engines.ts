import { ToolRegistry } from 'toolwright';
import { tool } from '../support';

const allowed = Function;
const forbidden = new Proxy(Function, {
  construct() {
    throw new EvalError('Code generation from strings disallowed for this context');
  },
});

/** A second copy of the package, which finds code generation forbidden and remembers that. */
let interpreting;
jest.isolateModules(() => (interpreting = require('toolwright')));
globalThis.Function = forbidden;
const first = interpreting.defineTool({ name: 'first', description: 'First.', run() {} });
interpreting.loadTool(first).callSync({});
globalThis.Function = allowed;

const outcomeOf = ({ ok, origin, error, meta }) => ({
  ok,
  origin,
  code: error?.code,
  issues: error?.issues,
  repairs: meta.repairs,
});

/** Gives a function that makes one call on Ajv and one on the interpreter. */
export function onBothEngines(params) {
  const run = (...args) => args;
  const registries = [
    new ToolRegistry().register(tool('echo', run, { params })),
    new interpreting.ToolRegistry().register(
      interpreting.defineTool({ name: 'echo', description: 'Echoes.', params, run }),
    ),
  ];
  return async (args) => {
    const calls = registries.map((registry) => registry.call({ name: 'echo', arguments: args }));
    const [compiled, interpreted] = (await Promise.all(calls)).map(outcomeOf);
    return { compiled, interpreted };
  };
}

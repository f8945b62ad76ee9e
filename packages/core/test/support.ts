import { defineTool, ToolDefinitionError, ToolRegistry } from 'toolwright';
import 'toolwright/testing';

export const object = (properties, more = {}) => ({ type: 'object', properties, ...more });

export const tool = (name, run, options = {}) =>
  defineTool({ name, description: `The ${name} tool.`, run, ...options });

/** A registry of one tool, which returns what it gets and notes it in `runs`. */
export function echo(params, registryOptions = {}) {
  const runs = [];
  const run = (...args) => {
    runs.push(args);
    return args.length > 1 ? args : args[0];
  };
  const registry = new ToolRegistry(registryOptions).register(tool('echo', run, { params }));
  return {
    registry,
    runs,
    call: (args) => registry.call({ id: 'c1', name: 'echo', arguments: args }),
    get schema() {
      return registry.getSchemas()[0].function.parameters;
    },
  };
}

/** Registers one tool and calls it with no arguments. */
export function callOnce(source, registryOptions = {}, callOptions = {}) {
  const registry = new ToolRegistry(registryOptions).register(source);
  return registry.call({ id: 'c1', name: registry.list()[0].name }, callOptions);
}

export function definitionError(load) {
  try {
    load();
  } catch (error) {
    if (error instanceof ToolDefinitionError) return error;
    throw error;
  }
  throw new Error('Expected a ToolDefinitionError, but nothing was thrown.');
}

export function deferred() {
  const parts = {};
  const promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return { promise, ...parts };
}

export const never = () => new Promise(() => {});

export const throwing = (error) => () => {
  throw error;
};

/** Waits until everything that needs no timer or I/O has happened. */
export const settled = () => new Promise(setImmediate);

export async function collect(iterable) {
  const values = [];
  for await (const value of iterable) values.push(value);
  return values;
}

export function recordingLogger() {
  const [errors, warnings] = [[], []];
  return {
    errors,
    warnings,
    warn: (text) => warnings.push(text),
    error: (...details) => errors.push(details),
  };
}

export function nest(levels, leaf, wrap) {
  let value = leaf;
  for (let level = 0; level < levels; level++) value = wrap(value);
  return value;
}

export const fuzzing = (runs) => ({
  numRuns: Number(process.env.FUZZ_RUNS ?? runs),
  seed: Number(process.env.FUZZ_SEED ?? 20261225),
});

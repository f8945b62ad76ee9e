import type { ToolContext } from '../call/context';
import type { Params } from '../schema/params';
import { fieldNames } from '../schema/root';
import { ToolDefinitionError } from '../types/errors';
import type { Declaration } from './declaration';

/** `instance` replaces the declared one, for a class that is built afresh for each call. */
export type Run = (value: unknown, context: ToolContext, instance?: object) => unknown;

/** Checks that every parameter of `run` is filled, and gives the function that fills them. */
export function bindRun(declaration: Declaration, params: Params): Run {
  const { method, key, instance, contextIndexes, options, isImported } = declaration;
  const { bind } = options;
  const { shape } = params;
  if (bind) checkBind(bind, params, declaration.owner);
  const ownCount = shape.kind === 'tuple' ? shape.length : Number(shape.kind !== 'none');
  // An imported tool passes its arguments on whole, whatever their shape.
  const count = isImported ? 1 : (bind?.length ?? ownCount);
  checkParameters(declaration, count);

  const methodOf = (self: object | undefined) =>
    key === undefined ? method : ((self as Record<string, typeof method>)[key] as typeof method);
  const wantsContext = contextIndexes !== undefined;
  if (isImported || (!bind && shape.kind !== 'tuple' && count === 1)) {
    return (value, context, self = instance) =>
      wantsContext ? methodOf(self).call(self, value, context) : methodOf(self).call(self, value);
  }
  return (value, context, self = instance) => {
    const args =
      bind?.map((field) => fieldOf(value as Record<string, unknown>, field)) ??
      (Array.isArray(value) ? [...(value as unknown[])] : []);
    if (wantsContext) {
      args.length = Math.max(args.length, count);
      args.splice(count, 0, context);
    }
    return methodOf(self).apply(self, args);
  };
}

/** An absent field named `constructor` is undefined, not what every object inherits. */
function fieldOf(value: Record<string, unknown>, field: string): unknown {
  return field in Object.prototype && !Object.hasOwn(value, field) ? undefined : value[field];
}

function checkBind(bind: readonly string[], { shape, root, matcher }: Params, owner: string): void {
  const fields = shape.kind === 'object' ? fieldNames(root, matcher.definitions) : [];
  const unknown = bind.find((field) => !fields.includes(field));
  if (unknown === undefined) return;
  throw new ToolDefinitionError(
    'invalid_schema',
    `${owner}: bind takes fields of an object schema, and params has no field "${unknown}". ` +
      (fields.length > 0 ? `Choose from ${fields.join(', ')}.` : 'Remove bind.'),
  );
}

function checkParameters({ owner, contextIndexes, method }: Declaration, count: number): void {
  const conflict = (problem: string) =>
    new ToolDefinitionError('context_conflict', `${owner}: ${problem}.`);
  const [index = count, ...others] = contextIndexes ?? [];
  const given = `params fills ${count} parameter${count === 1 ? '' : 's'}`;

  if (others.length > 0) {
    throw conflict('two parameters have @MergeContext(), and a tool has one context. Keep one');
  }
  if (index < count) {
    throw conflict(
      `the context is parameter ${index + 1}, in the place of the arguments (${given}). ` +
        `Move the @MergeContext() parameter after them`,
    );
  }
  if (contextIndexes && (index > count || method.length > count + 1)) {
    throw conflict(
      `nothing fills one of its parameters (${given}, and the context comes next). ` +
        `Remove that parameter, or describe it in params`,
    );
  }
  if (!contextIndexes && method.length > count) {
    throw conflict(
      `nothing fills parameter ${count + 1} (${given}). If it is the context, mark it with ` +
        `@MergeContext(), or give defineTool mergeContext: true. Otherwise describe it in params`,
    );
  }
}

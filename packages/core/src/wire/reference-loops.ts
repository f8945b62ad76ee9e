import {
  appliesInPlace,
  asObject,
  type JsonSchema,
  mapSubschemas,
  pointerTo,
  refTarget,
  type SubSchema,
} from '../schema/json-schema';
import type { ObjectSchema } from '../types/json-schema';
import { withRemark } from './grammar';

export interface Loosened {
  schema: ObjectSchema;
  /** JSON Pointers to the places where a loop was opened. */
  paths: string[];
}

/**
 * Gemini takes a loop of references only through an optional field or an array that may be empty.
 * This opens each other loop where it goes down a level. Validation still uses the original.
 */
export function loosenLoops(root: ObjectSchema): Loosened {
  const { $defs } = root;
  const paths: string[] = [];
  if ($defs === undefined) return { schema: root, paths };

  const leadsTo = (goal: SubSchema, start: SubSchema): boolean => {
    const reached = new Set([start]);
    for (const next of reached) {
      const schema = asObject(next);
      const target = refTarget(schema, $defs);
      if (target === goal) return true;
      if (target !== undefined) reached.add(target);
      mapSubschemas(schema, (child, at) => {
        if (!isSkippable(schema, at)) reached.add(child);
        return child;
      });
    }
    return false;
  };

  const loosen = (schema: SubSchema, definition: SubSchema, path: string): SubSchema => {
    if (typeof schema === 'boolean') return schema;
    const opened: string[] = [];
    const copy = mapSubschemas(schema, (original, at) => {
      if (isSkippable(schema, at)) return original;
      const child = loosen(original, definition, path + at);
      if (appliesInPlace(at) || !leadsTo(definition, child)) return child;
      opened.push(at);
      return at === '/items' || at.startsWith('/properties/') ? child : {};
    });
    paths.push(...opened.map((at) => path + at));
    return withoutDemands(copy, opened);
  };

  const loosened = Object.entries($defs).map(
    ([name, one]) => [name, loosen(one, one, `/$defs${pointerTo(name)}`)] as const,
  );
  return {
    schema: paths.length > 0 ? { ...root, $defs: Object.fromEntries(loosened) } : root,
    paths,
  };
}

const fieldPath = (name: string) => `/properties${pointerTo(name)}`;

function isSkippable({ required = [], minItems }: JsonSchema, at: string): boolean {
  if (at === '/items') return !minItems;
  return at.startsWith('/properties/') && !required.some((name) => fieldPath(name) === at);
}

function withoutDemands(schema: JsonSchema, opened: string[]): JsonSchema {
  let loose = schema;
  if (opened.includes('/items')) {
    const { minItems, ...rest } = loose;
    loose = withRemark(rest, `minItems: ${String(minItems)}`);
  }
  const { required = [] } = schema;
  const freed = required.filter((name) => opened.includes(fieldPath(name)));
  if (freed.length === 0) return loose;
  const kept = required.filter((name) => !freed.includes(name));
  return withRemark({ ...loose, required: kept }, `also required: ${freed.join(', ')}`);
}

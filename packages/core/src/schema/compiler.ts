import { compileWithAjv } from './engines/ajv';
import type { Check } from './engines/check';
import { interpret } from './engines/interpreter';
import { type JsonSchema, SUBSCHEMA_KEYWORDS, type SubSchema } from './json-schema';

/** Ajv nests its code once more for each field or branch, and overflows the stack near 2,000. */
const MAX_AJV_NESTING = 600;
/** Ajv compares a value with each member in turn. */
const MAX_AJV_ENUM = 5000;

let isCodeForbidden = false;

/** Ajv is the faster by far, and the interpreter stands in wherever Ajv cannot work. */
export function compile(schema: SubSchema, formats: Iterable<string>, isWide: boolean): Check {
  if (!isWide && canGenerateCode()) return compileWithAjv(schema, formats);
  return interpret(schema);
}

export function isTooWideForAjv(schema: SubSchema): boolean {
  return nestingOf(schema) > MAX_AJV_NESTING;
}

/** Asks each time until it is refused, as workerd allows it while a worker starts and not after. */
function canGenerateCode(): boolean {
  try {
    if (!isCodeForbidden) new Function('');
  } catch {
    isCodeForbidden = true;
  }
  return !isCodeForbidden;
}

function nestingOf(schema: SubSchema): number {
  if (typeof schema === 'boolean') return 0;
  if ((schema.enum?.length ?? 0) > MAX_AJV_ENUM) return Infinity;
  let own = Object.keys(schema.dependentRequired ?? {}).length;
  let inner = 0;
  for (const keyword in schema) {
    const holds = SUBSCHEMA_KEYWORDS.get(keyword);
    if (holds === undefined) continue;
    const held = schema[keyword] as JsonSchema;
    const children = (holds === 'one' ? [held] : Object.values(held)) as SubSchema[];
    own += children.length;
    for (const child of children) inner = Math.max(inner, nestingOf(child));
  }
  return own + inner;
}

import { isExact } from '../../support/numbers';
import { getOwn, isRecord } from '../../support/objects';
import type { ToolIssue } from '../../types/tool-return';
import { describeSchema, resembles } from '../describe';
import { issueAt, MAX_ISSUES } from '../explain';
import {
  branchesOf,
  childSchema,
  conjunctsOf,
  type JsonSchema,
  pointerTo,
  type SubSchema,
} from '../json-schema';
import { normalizeSchema } from '../normalize';
import { refuse, type Validator } from '../validator';

/** What one part of a Zod schema does to its input. */
export interface Handling {
  /** The type that `z.coerce` makes. */
  coerces: string | undefined;
  preprocesses: boolean;
  catches: boolean;
}

/** Gives the keywords to add to that part's JSON Schema. */
export type Annotate = (handling: Handling) => JsonSchema | undefined;

const [COERCES, PREPROCESSES, CATCHES] = ['x-coerces', 'x-preprocesses', 'x-catches'];

export const markHandling: Annotate = ({ coerces, preprocesses, catches }) => ({
  ...(coerces && { [COERCES]: coerces }),
  ...(preprocesses && { [PREPROCESSES]: true }),
  ...(catches && { [CATCHES]: true }),
});

const isNumeric = (value: unknown) =>
  typeof value === 'number' || (typeof value === 'string' && value.trim() !== '');
const isRounded = (value: unknown) =>
  typeof value === 'string' && /^-?\d+$/.test(value) && !isExact(value);

/** What each coercion reads truly, or refuses by itself. It would make up a value for the rest. */
const READS: Record<string, (value: unknown) => boolean> = {
  string: (value) => typeof value !== 'object',
  number: (value) => isNumeric(value) && !isRounded(value),
  bigint: isNumeric,
  date: isNumeric,
  boolean: (value) =>
    typeof value === 'string'
      ? /^(true|1|yes|on)$/i.test(value)
      : typeof value === 'boolean' || value === 0 || value === 1,
};

/**
 * `z.coerce` makes 0 of `null`, and `true` of `"false"`. Such values are refused before Zod sees
 * them, so the usual repairs apply. `marked` was written with `markHandling`.
 */
export function refusingMiscoercion(marked: JsonSchema, validate: Validator): Validator {
  const { root, definitions } = normalizeSchema(marked);

  function misread(schema: SubSchema | undefined, value: unknown): ToolIssue[] {
    if (!isRecord(schema) || value === undefined) return [];
    // The application's function decides what it takes, but no day in 1970 is made of a null.
    if (schema[PREPROCESSES] && !(value === null && schema[COERCES] === 'date')) return [];
    const reads = READS[schema[COERCES] as string];
    if (reads) {
      if (reads(value) || catchesZero(schema)) return [];
      return [issueAt('', describeSchema(schema, definitions), value)];
    }
    const issues = inChildren(schema, value);
    for (const part of conjunctsOf(schema, definitions)) issues.push(...misread(part, value));
    const branches = branchesOf(schema);
    return branches ? issues.concat(inBranches(branches, value)) : issues;
  }

  function inChildren(schema: JsonSchema, value: unknown): ToolIssue[] {
    const issues: ToolIssue[] = [];
    if (typeof value !== 'object' || value === null) return issues;
    for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      for (const issue of misread(childSchema(schema, key), child)) {
        issues.push({ ...issue, path: pointerTo(key) + issue.path });
      }
      if (issues.length >= MAX_ISSUES) return issues;
    }
    // A text that is missing would become "undefined".
    for (const name of schema.required ?? []) {
      const field = getOwn(schema.properties, name);
      const isText = isRecord(field) && field[COERCES] === 'string' && !field[PREPROCESSES];
      if (isText && getOwn(value as Record<string, unknown>, name) === undefined) {
        issues.push(issueAt(pointerTo(name), 'string (required)', undefined));
      }
    }
    return issues;
  }

  function inBranches(branches: SubSchema[], value: unknown): ToolIssue[] {
    let first: ToolIssue[] | undefined;
    for (const branch of branches) {
      if (!takesAnyType(branch) && !resembles(branch, value, definitions)) continue;
      const issues = misread(branch, value);
      if (issues.length === 0) return issues;
      first ??= issues;
    }
    return first ?? [];
  }

  function takesAnyType(schema: SubSchema): boolean {
    if (!isRecord(schema)) return false;
    if (schema[COERCES] ?? schema[PREPROCESSES]) return true;
    return [...conjunctsOf(schema, definitions), ...(branchesOf(schema) ?? [])].some(takesAnyType);
  }

  return (value) => {
    const issues = misread(root, value);
    return issues.length > 0 ? refuse(issues.slice(0, MAX_ISSUES)) : validate(value);
  };
}

/** In `z.coerce.number().min(1).catch(1)`, a made-up zero gives way to the application's value. */
function catchesZero(schema: JsonSchema): boolean {
  const refusesZero = Number(schema.minimum) > 0 || Number(schema.exclusiveMinimum) >= 0;
  return schema[CATCHES] === true && refusesZero;
}

import { getOwn, isRecord, toArray } from '../support/objects';
import { clip, preview } from '../support/text';
import type { ToolIssue } from '../types/tool-return';
import { describeSchema, resembles } from './describe';
import { PREDICATE } from './engines/check';
import {
  branchesOf,
  childSchema,
  conjunctsOf,
  type JsonSchema,
  jsonTypeOf,
  pointerTo,
  type SubSchema,
} from './json-schema';
import type { Matcher } from './matcher';
import { hooksOf } from './typebox-hooks';

export const MAX_ISSUES = 10;

/** A keyword that lists the fields which are accepted, but which a model is not told of. */
export const UNLISTED = 'x-toolwright-unlisted';

const SHAPE_KEYWORDS = new Set(['type', 'enum', 'const', 'anyOf', 'oneOf']);

export function issueAt(path: string, expected: string, received: unknown): ToolIssue {
  return {
    path: clip(path, 300),
    expected,
    received: received === undefined ? 'nothing' : preview(received),
  };
}

/** For a result, whose values a model may read only once they have passed. */
export function issueWithoutValue(path: string, expected: string, received: unknown): ToolIssue {
  const type = received === undefined ? 'nothing' : jsonTypeOf(received);
  const article = /^n(ull|othing)/.test(type) ? '' : /^[ao]/.test(type) ? 'an ' : 'a ';
  return { path: clip(path, 300), expected, received: article + type };
}

/**
 * Lists the first few places where a value fails its schema. Ajv's `allErrors` has no bound and
 * reports every branch of a union, so this follows only the branch that was plainly meant.
 */
export function explain(
  matcher: Matcher,
  root: SubSchema,
  rootValue: unknown,
  word = issueAt,
): ToolIssue[] {
  const { definitions } = matcher;
  const issues: ToolIssue[] = [];
  const report = (path: string, expected: string, received: unknown) => {
    if (issues.length < MAX_ISSUES) issues.push(word(path, expected, received));
  };

  function visit(schema: SubSchema | undefined, value: unknown, path: string): void {
    if (schema === undefined || issues.length >= MAX_ISSUES) return;
    if (matcher.matches(schema, value)) return;
    if (typeof schema === 'boolean') return report(path, 'nothing here', value);

    const before = issues.length;
    for (const part of conjunctsOf(schema, definitions)) visit(part, value, path);
    const meant = branchesOf(schema)?.filter((branch) => resembles(branch, value, definitions));
    if (meant?.length === 1) visit(meant[0], value, path);
    visit(matcher.consequenceOf(schema, value), value, path);
    if (isRecord(value)) visitFields(schema, value, path);
    if (Array.isArray(value)) {
      value.forEach((item, index) => visit(childSchema(schema, index), item, `${path}/${index}`));
    }
    if (issues.length === before) report(path, expectation(schema, value), value);
  }

  function visitFields(schema: JsonSchema, value: Record<string, unknown>, path: string): void {
    for (const name of schema.required ?? []) {
      if (Object.hasOwn(value, name)) continue;
      const wanted = describeSchema(getOwn(schema.properties, name), definitions);
      report(path + pointerTo(name), `${wanted} (required)`, undefined);
    }
    for (const name of Object.keys(value)) {
      if (issues.length >= MAX_ISSUES) return;
      const field = childSchema(schema, name);
      if (field === false) report(path + pointerTo(name), noSuchField(schema), value[name]);
      else visit(field, value[name], path + pointerTo(name));
    }
  }

  function expectation(schema: JsonSchema, value: unknown): string {
    const { keyword = 'type', message = '', isAmbiguous } = matcher.refusal(schema, value) ?? {};
    if (isAmbiguous) return 'a value that fits exactly one of the alternatives';
    if (SHAPE_KEYWORDS.has(keyword)) {
      const branches = keyword.endsWith('Of') ? { anyOf: branchesOf(schema) } : schema;
      return describeSchema(branches, definitions);
    }
    if (keyword !== PREDICATE) return `a value that ${message}`;
    const failed = hooksOf.get(schema)?.refinements?.find((one) => !one.check(value));
    return `a value that passes this check: ${failed?.error?.(value) ?? 'a custom refinement'}`;
  }

  visit(root, rootValue, '');
  // Two parts of an intersection may object to the same thing.
  return [...new Map(issues.map((issue) => [`${issue.path} ${issue.expected}`, issue])).values()];
}

function noSuchField(schema: JsonSchema): string {
  const unlisted = new Set(toArray(schema[UNLISTED]));
  const known = Object.keys(schema.properties ?? {})
    .filter((name) => !unlisted.has(name))
    .join(', ');
  return known ? `no such field (the fields are ${clip(known, 600)})` : 'no fields at all';
}

// TypeBox takes an inherited name for a field, reads the pattern of a name only in Unicode syntax,
// and goes through every declared field of every object.
import { getOwn, isRecord, mapValues } from '../../support/objects';
import { compilePattern, type JsonSchema, type SubSchema } from '../json-schema';
import type { Test } from './check';
import { INHERITED_NAMES } from './rules';

type Fits = (schema: SubSchema, value: unknown) => boolean;

const MANY_FIELDS = 100;

const isInherited = (name: string) => INHERITED_NAMES.includes(name);

/** Takes from `spelt` the object keywords that TypeBox would misread, and gives tests for them. */
export function respellFields(
  schema: JsonSchema,
  spelt: JsonSchema,
  isWatched: boolean,
  fits: Fits,
): Test[] {
  const tests: Test[] = [];
  const has = (names: string[]) => (value: unknown) =>
    !isRecord(value) || names.every((name) => Object.hasOwn(value, name));
  const when = (name: string, then: unknown) => {
    const condition = { type: 'object', '~refine': [{ check: has([name]), error: String }] };
    spelt.allOf = [...(spelt.allOf ?? []), { if: condition, then }];
  };

  if (schema.required?.some(isInherited)) {
    tests.push(has(schema.required));
    delete spelt.required;
  }
  for (const [name, others] of Object.entries(schema.dependentRequired ?? {})) {
    const [hasName, hasOthers] = [has([name]), has(others as string[])];
    tests.push((value) => !hasName(value) || hasOthers(value));
  }
  for (const [name, then] of Object.entries(spelt.dependentSchemas ?? {})) when(name, then);
  delete spelt.dependentRequired;
  delete spelt.dependentSchemas;

  const { properties = {}, patternProperties, additionalProperties } = schema;
  const names = Object.keys(properties);
  const isPlain = patternProperties === undefined && additionalProperties === undefined;
  if (isPlain && names.length <= MANY_FIELDS && !names.some(isInherited)) return tests;
  delete spelt.properties;
  delete spelt.patternProperties;
  delete spelt.additionalProperties;
  if (isWatched) Object.assign(spelt, evaluatedFields(schema));
  return [...tests, fieldsTest(schema, fits)];
}

function fieldsTest(schema: JsonSchema, fits: Fits): Test {
  const { properties, patternProperties = {}, additionalProperties = true } = schema;
  const patterns = Object.entries(patternProperties).map(
    ([pattern, child]) => [compilePattern(pattern), child] as const,
  );
  const fieldFits = ([name, field]: [string, unknown]) => {
    const children = patterns.filter(([pattern]) => pattern.test(name)).map(([, child]) => child);
    const declared = getOwn(properties, name) ?? (children.length > 0 || additionalProperties);
    return fits(declared, field) && children.every((child) => fits(child, field));
  };
  return (value) => !isRecord(value) || Object.entries(value).every(fieldFits);
}

/** Keywords that accept anything, and evaluate the same fields as those of `schema`. */
function evaluatedFields(schema: JsonSchema): JsonSchema {
  if (schema.additionalProperties !== undefined) return { additionalProperties: true };
  const patterns = Object.keys(schema.patternProperties ?? {}).map(inUnicodeSyntax);
  return {
    properties: mapValues(schema.properties ?? {}, () => true),
    patternProperties: Object.fromEntries(patterns.map((pattern) => [pattern, true])),
  };
}

/** Mends what the older syntax lets pass: needless escapes, loose hyphens and bare brackets. */
function inUnicodeSyntax(pattern: string): string {
  if (compilePattern(pattern).unicode) return pattern;
  const literal = (char: string) => `\\u{${char.charCodeAt(0).toString(16)}}`;
  const unescaped = (text: string) =>
    text.replace(/\\(.)/gs, (escape, char: string) =>
      /[\dbBcdDfknrsStuvwWx]/.test(char) ? escape : literal(char),
    );
  return pattern.replace(/\[(?:\\.|[^\\\]])*\]|\\.|\{\d+,?\d*\}|[{}\]]/gs, (token) =>
    token.length === 1
      ? literal(token)
      : unescaped(token).replace(/(?<=\\[dsw])-|-(?=\\[dsw])/gi, literal),
  );
}

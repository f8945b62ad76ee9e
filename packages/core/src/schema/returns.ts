import { andThen, type MaybePromise } from '../support/maybe-async';
import { mapValues } from '../support/objects';
import type { ToolIssue } from '../types/tool-return';
import { explain, issueWithoutValue } from './explain';
import { asObject, type JsonSchema, mapSubschemas, type SubSchema } from './json-schema';
import { Matcher } from './matcher';
import { type NormalSchema, normalizeSchema } from './normalize';
import { type Outline, outlineOf } from './outline';
import { readResultSchema } from './result-reading';
import { inlineReference, shapeOf, toDocument } from './root';
import { isStandIn, withStandIns } from './stand-ins';
import type { ResultReading, SchemaDoubt } from './validator';

/** A tool's `returns`, whichever library it was written with. It is compiled by its first use. */
export class Returns {
  readonly jsonSchema: JsonSchema;
  readonly matcher: Matcher;
  /** What it declares of the whole value, and through that of each part. */
  readonly outline: Outline;
  readonly hasCodecs: boolean;
  readonly allowsNothing: boolean;
  readonly doubts: SchemaDoubt[];
  /** Puts a value under the rules by which the schema's library writes one. */
  readonly expose: ResultReading['expose'];
  readonly #root: SubSchema;
  readonly #reading: ResultReading;

  /** Throws a `SchemaFault` if the schema cannot be used. */
  constructor(source: unknown) {
    const reading = (this.#reading = readResultSchema(source));
    const shown = normalizeSchema(reading.schema, withStandIns);
    const schema = reading.judge ? withoutTextRules(shown, reading.hasStandIns) : shown;
    const isObject = shapeOf(shown, false).kind === 'object';
    const { root } = schema;
    this.#root = isObject && !asObject(root).type ? { type: 'object', allOf: [root] } : root;
    this.jsonSchema = isObject ? toDocument(shown.root, shown.definitions) : asDocument(shown);
    this.matcher = new Matcher(schema);
    this.outline = outlineOf(this.#root, schema.definitions);
    this.hasCodecs = schema.hasCodecs;
    this.allowsNothing = reading.allowsNothing ?? false;
    this.doubts = reading.doubts ?? [];
    this.expose = reading.expose;
  }

  /** Whether the JSON has the declared shape. No validator of the application's is asked. */
  fits(json: unknown): boolean {
    return json !== undefined && this.matcher.matches(this.#root, json);
  }

  /** What is wrong with `json`, the declared part of `value`, if anything is. It quotes neither. */
  check(json: unknown, value: unknown): MaybePromise<ToolIssue[] | undefined> {
    const { judge, allowsNothing } = this.#reading;
    if (json === undefined && allowsNothing) return undefined;
    if (!this.matcher.matches(this.#root, json)) {
      return explain(this.matcher, this.#root, json, issueWithoutValue);
    }
    return judge && andThen(judge(json, value), (issues) => (issues.length ? issues : undefined));
  }
}

function asDocument({ root, definitions }: NormalSchema): JsonSchema {
  const document = inlineReference(root, definitions);
  return Object.keys(definitions).length > 0 ? { ...document, $defs: definitions } : document;
}

/** A library's own idea of a URL or a pattern may be wider than JSON Schema's, and it has the say. */
function withoutTextRules(schema: NormalSchema, hasStandIns = false): NormalSchema {
  const loosen = (part: SubSchema): SubSchema => {
    if (typeof part === 'boolean' || (hasStandIns && isStandIn(part))) return part;
    const { format: _format, pattern: _pattern, ...rest } = mapSubschemas(part, loosen);
    return rest;
  };
  return {
    ...schema,
    root: loosen(schema.root),
    definitions: mapValues(schema.definitions, loosen),
  };
}

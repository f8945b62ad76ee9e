import type Ajv from 'ajv/dist/core';
import {
  compilePattern,
  mapSubschemas,
  someSchema,
  type JsonSchema,
  type SubSchema,
} from '../json-schema';
import { type Check, PREDICATE, type Test } from './check';
import {
  areUnique,
  formatNamed,
  INHERITED_NAMES,
  isComposite,
  literalTests,
  MULTIPLE_OF_PRECISION,
  REPEATED_ITEM,
} from './rules';

/** An Ajv keeps a little of every schema that it has compiled, so each is retired in time. */
const COMPILES_PER_INSTANCE = 200;

const INHERITED_NAME = new RegExp(`"(${INHERITED_NAMES.join('|')})"`);

/** Stands for an `enum` or a `const` that holds an object or a list. */
const LITERALS = 'toolwright:literals';

let ajv: Ajv | undefined;
let compiles = 0;

export function compileWithAjv(schema: SubSchema, formats: Iterable<string>): Check {
  if (ajv === undefined || ++compiles % COMPILES_PER_INSTANCE === 0) ajv = createAjv();
  for (const name of formats) {
    const format = formatNamed(name);
    if (format !== undefined) ajv.addFormat(name, format);
  }
  const text = JSON.stringify(schema);
  // Ajv's record of evaluated fields can throw, as with `patternProperties` under `else`.
  ajv.opts.unevaluated = text.includes('"unevaluated');
  // Telling own fields from inherited ones doubles the cost, and only a few names need it.
  ajv.opts.ownProperties = INHERITED_NAME.test(text);
  const validate = ajv.compile(
    someSchema(schema, hasCompositeLiteral) ? withOwnLiterals(schema) : schema,
  );
  return {
    accepts: validate,
    refusal(value) {
      const error = validate(value) ? undefined : validate.errors?.at(-1);
      if (error === undefined) return undefined;
      const { keyword, message, params } = error;
      const isAmbiguous = Boolean(params.passingSchemas);
      return {
        keyword: keyword === LITERALS ? 'enum' : keyword,
        message: message?.replace('NOT', 'not'),
        isAmbiguous,
      };
    },
  };
}

function hasCompositeLiteral(schema: JsonSchema): boolean {
  return isComposite(schema.const) || (schema.enum?.some(isComposite) ?? false);
}

function withOwnLiterals(schema: SubSchema): SubSchema {
  if (typeof schema === 'boolean') return schema;
  const copy = mapSubschemas(schema, withOwnLiterals);
  if (!hasCompositeLiteral(schema)) return copy;
  const { enum: _enum, const: _const, ...rest } = copy;
  return { ...rest, [LITERALS]: literalTests(schema) };
}

function createAjv(): Ajv {
  const { leanAjv } = require('./lean-ajv') as typeof import('./lean-ajv');
  const instance = leanAjv({
    // The schema was checked when it was normalised, and the meta-schema is slow to compile.
    meta: false,
    validateSchema: false,
    addUsedSchema: false,
    strict: false,
    strictNumbers: true,
    logger: false,
    multipleOfPrecision: MULTIPLE_OF_PRECISION,
    code: {
      optimize: false,
      regExp: Object.assign((pattern: string) => compilePattern(pattern), { code: 'RegExp' }),
    },
  });
  instance.removeKeyword('uniqueItems').addKeyword({
    keyword: 'uniqueItems',
    type: 'array',
    errors: false,
    error: { message: REPEATED_ITEM },
    validate: (unique: boolean, items: unknown[]) => !unique || areUnique(items),
  });
  instance.addKeyword({
    keyword: LITERALS,
    before: 'not',
    errors: false,
    validate: (tests: Test[], value: unknown) => tests.every((test) => test(value)),
  });
  instance.addKeyword({
    keyword: PREDICATE,
    post: true,
    errors: false,
    compile: (predicate: Test) => (value: unknown) => predicate(value),
  });
  return instance;
}

import type { default as Ajv, ValidateFunction } from 'ajv/dist/2020';
import { lazy } from '../support/lazy';
import { canonicalJson } from '../support/objects';
import { compilePattern, type SubSchema } from './json-schema';

/** A keyword whose value is a predicate. It runs after the schema's other keywords. */
export const PREDICATE = 'toolwright:predicate';

/** An Ajv keeps a little of every schema that it has compiled, so each is retired in time. */
const COMPILES_PER_INSTANCE = 200;

/** Such as `constructor`, which every object seems to have. */
const INHERITED_NAME = new RegExp(`"(${Object.getOwnPropertyNames(Object.prototype).join('|')})"`);

const loadAjv = lazy(() => (require('ajv/dist/2020') as { default: typeof Ajv }).default);
const loadFormats = lazy(() => ({
  ...(require('ajv-formats/dist/formats') as typeof import('ajv-formats/dist/formats')).fullFormats,
  // Ajv's pattern for it takes quadratic time, and refuses addresses on a private network.
  url: (text: string) => URL.canParse(text),
}));

let ajv: Ajv | undefined;
let compiles = 0;

export function compile(schema: SubSchema, formats: Iterable<string>): ValidateFunction {
  if (ajv === undefined || ++compiles % COMPILES_PER_INSTANCE === 0) ajv = createAjv();
  for (const name of formats) {
    const known = loadFormats();
    if (Object.hasOwn(known, name)) ajv.addFormat(name, known[name as keyof typeof known]);
  }
  // Telling own fields from inherited ones doubles the cost, and only a few names need it.
  ajv.opts.ownProperties = INHERITED_NAME.test(JSON.stringify(schema));
  return ajv.compile(schema);
}

function createAjv(): Ajv {
  const instance = new (loadAjv())({
    // The schema was checked when it was normalised, and the meta-schema is slow to compile.
    meta: false,
    validateSchema: false,
    addUsedSchema: false,
    strict: false,
    strictNumbers: true,
    logger: false,
    multipleOfPrecision: 9,
    code: {
      optimize: false,
      regExp: Object.assign((pattern: string) => compilePattern(pattern), { code: 'RegExp' }),
    },
  });
  // Ajv's own `uniqueItems` compares every pair of objects.
  instance.removeKeyword('uniqueItems').addKeyword({
    keyword: 'uniqueItems',
    type: 'array',
    errors: false,
    error: { message: 'must have no repeated item' },
    validate: (unique: boolean, items: unknown[]) =>
      !unique || new Set(items.map(canonicalJson)).size === items.length,
  });
  instance.addKeyword({
    keyword: PREDICATE,
    post: true,
    errors: false,
    compile: (predicate: (value: unknown) => boolean) => (value: unknown) => predicate(value),
  });
  return instance;
}

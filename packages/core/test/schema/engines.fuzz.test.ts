import Ajv from 'ajv/dist/core';
import fc from 'fast-check';
import { fuzzing, object } from '../support';
import { onBothEngines } from './both-engines';

const name = fc.constantFrom('a', 'b', 'a-b', 'length', 'constructor', 'toString', '😀');
const count = fc.nat(3);
const number = fc.constantFrom(-1, 0, 0.1, 0.3, 1, 2, 19.99, 2 ** 31, 1e21);
const text = fc.constantFrom('', 'a', 'a-b', '5', 'true', '😀', 'é\u0301', '2026-02-30', 'a@b.co');
const pattern = fc.constantFrom(
  '^a',
  'b$',
  '^a\\-b',
  '^[\\w-.]+$',
  '^\\p{L}+$',
  '^.$',
  '{',
  '(a)\\1',
);
const fieldsOf = (field) => fc.dictionary(name, field, { maxKeys: 3, noNullPrototype: true });
const listOf = (item, minLength = 1) => fc.array(item, { minLength, maxLength: 3 });
const names = fc.uniqueArray(name, { maxLength: 2 });
const TYPES = ['string', 'number', 'integer', 'boolean', 'object', 'array', 'null'];

const value = fc.memo((depth) => {
  const scalar = fc.oneof(number, text, fc.constantFrom(true, false, null));
  return depth <= 1 ? scalar : fc.oneof(scalar, listOf(value(), 0), fieldsOf(value()));
});

const each = (keywords, argument) =>
  keywords.split(' ').map((keyword) => argument.map((given) => ({ [keyword]: given })));

const ASSERTIONS = [
  ...each('type', fc.oneof(fc.constantFrom(...TYPES), fc.subarray(TYPES, { minLength: 1 }))),
  ...each('const default', value(2)),
  ...each('enum', listOf(value(2))),
  ...each('minimum maximum exclusiveMinimum exclusiveMaximum', number),
  ...each('multipleOf', fc.constantFrom(0.01, 0.1, 2)),
  ...each('minLength maxLength minItems maxItems minProperties maxProperties', count),
  ...each('pattern', pattern),
  ...each('format', fc.constantFrom('date', 'email', 'url', 'int32', 'binary', 'sku')),
  ...each('uniqueItems', fc.boolean()),
  ...each('required', names),
  ...each('dependentRequired', fieldsOf(names)),
];

const schema = fc.memo((depth) => {
  const inner = () => fc.oneof({ arbitrary: schema(), weight: 5 }, fc.boolean());
  const applicators = (child) => [
    ...each('not items additionalProperties propertyNames', child),
    ...each('anyOf oneOf allOf prefixItems', listOf(child)),
    ...each('properties properties dependentSchemas', fieldsOf(child)),
    ...each('patternProperties', fc.dictionary(pattern, child, { maxKeys: 2 })),
    fc.record({ if: child, then: child, else: child }, { requiredKeys: ['if'] }),
    fc.record(
      { contains: child, minContains: count, maxContains: count },
      { requiredKeys: ['contains'] },
    ),
    fc.constant({ items: { $ref: '#/properties/field' } }),
  ];
  const keyword = fc.oneof(...ASSERTIONS, ...(depth <= 1 ? [] : applicators(inner())));
  return listOf(keyword).map((keywords) => Object.assign({}, ...keywords));
});

const wordless = (outcome) => ({ ...outcome, issues: outcome.issues?.map(({ path }) => path) });

it('runs one of the two calls on Ajv, and the other not', async () => {
  const compile = jest.spyOn(Ajv.prototype, 'compile');
  const calls = jest.fn(() => true);
  await onBothEngines(object({ a: { '~refine': [{ check: calls }] } }))({ a: 1 });
  expect([compile.mock.calls.length, calls.mock.calls.length]).toEqual([1, 2]);
  compile.mockRestore();
});

it('gives the same verdicts, values, mends and places with the interpreter as with Ajv', async () => {
  const verdicts = new Set();
  const values = fc.array(value(3), { minLength: 8, maxLength: 8 });
  const agree = fc.asyncProperty(schema(3), values, async (field, values) => {
    const call = onBothEngines(object({ field }));
    for (const given of values) {
      const { compiled, interpreted } = await call({ field: given });
      expect(wordless(interpreted)).toEqual(wordless(compiled));
      verdicts.add(compiled.code);
    }
  });
  await fc.assert(agree, fuzzing(350));
  expect(verdicts).toEqual(new Set([undefined, 'invalid_arguments']));
});

it('words each assertion as Ajv does', async () => {
  const values = fc.array(value(2), { minLength: 8, maxLength: 8 });
  const agree = fc.asyncProperty(fc.oneof(...ASSERTIONS), values, async (field, values) => {
    const call = onBothEngines(object({ field }));
    for (const given of values) {
      const { compiled, interpreted } = await call({ field: given });
      expect(interpreted).toEqual(compiled);
    }
  });
  await fc.assert(agree, fuzzing(300));
});

it('agrees on which fields are unevaluated', async () => {
  const leaf = fc.constantFrom(true, { type: 'string' }, { type: 'number' });
  const part = fc.oneof(
    ...each('properties', fieldsOf(leaf)),
    ...each('patternProperties', fc.dictionary(pattern, leaf, { maxKeys: 2 })),
    ...each('additionalProperties', leaf),
  );
  const closed = fc
    .tuple(part, listOf(part), fc.constantFrom(false, { type: 'string' }))
    .map(([own, allOf, unevaluatedProperties]) => ({ ...own, allOf, unevaluatedProperties }));
  // Ajv can take a field with an inherited name for evaluated, where the interpreter is right.
  const ordinary = value(2).filter((given) => !/constructor|toString/.test(JSON.stringify(given)));
  const agree = fc.asyncProperty(closed, listOf(ordinary, 3), async (field, values) => {
    const call = onBothEngines(object({ field }));
    for (const given of values) {
      const { compiled, interpreted } = await call({ field: given });
      expect(wordless(interpreted)).toEqual(wordless(compiled));
    }
  });
  await fc.assert(agree, fuzzing(200));
});

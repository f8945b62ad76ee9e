import Ajv from 'ajv/dist/2020';
import fc from 'fast-check';
import { echo, fuzzing, object } from '../support';

const SYNTAX = [
  '{',
  '}',
  '[',
  ']',
  '"',
  "'",
  '\\',
  ',',
  ':',
  '```',
  ' ',
  '\n',
  'a',
  '1',
  '😀',
  'null',
  '__proto__',
];
const text = fc.string({ unit: fc.constantFrom(...SYNTAX), maxLength: 8 });
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.integer(),
    text,
    fc.boolean(),
    fc.constant(null),
    fc.double({ min: -1e9, max: 1e9, noNaN: true }),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(text, tie('value'), { maxKeys: 3 }),
  ),
}));
const anObject = fc.dictionary(text, value, { maxKeys: 4 });

/** Writes JSON as a careless model would, with either quote and with trailing commas. */
function write(json, style) {
  const list = (items) => items.join(', ') + (style.commas && items.length > 0 ? ',' : '');
  if (Array.isArray(json)) return `[${list(json.map((item) => write(item, style)))}]`;
  if (typeof json === 'object' && json !== null) {
    return `{${list(Object.entries(json).map((pair) => pair.map((p) => write(p, style)).join(':')))}}`;
  }
  const literal = JSON.stringify(json);
  if (typeof json !== 'string' || !style.singleQuotes) return literal;
  const respell = (found) => ({ '\\"': '"', "'": "\\'" })[found] ?? found;
  return `'${literal.slice(1, -1).replace(/\\.|'/g, respell)}'`;
}

const style = fc.record({
  commas: fc.boolean(),
  singleQuotes: fc.boolean(),
  wrap: fc.constantFrom('none', 'fence', 'twice'),
});
const written = fc.tuple(anObject, style).map(([json, how]) => {
  if (how.wrap === 'twice') return { json, text: JSON.stringify(JSON.stringify(json)) };
  const body = write(json, how);
  return { json, text: how.wrap === 'fence' ? `\`\`\`json\n${body}\n\`\`\`` : body };
});

it('reads back any object, however carelessly it was written', async () => {
  const { call } = echo({ type: 'object' });
  const property = fc.asyncProperty(written, async ({ json, text }) => {
    expect((await call(text)).resultForLlm).toBe(JSON.stringify(json));
  });
  await fc.assert(property, fuzzing(300));
});

it("runs no tool on a proper prefix of an object's text, other than the empty one", async () => {
  const tools = [
    echo({ type: 'object' }),
    echo(undefined),
    echo({ type: ['string', 'object', 'array'] }),
  ];
  const plain = fc
    .tuple(anObject, fc.nat(2))
    .map(([json, indent]) => ({ text: JSON.stringify(json, null, indent) }));
  const property = fc.asyncProperty(fc.oneof(plain, written), async ({ text }) => {
    for (let end = 1; end < text.length; end++) {
      for (const { call } of tools) await call(text.slice(0, end));
    }
    expect(tools.flatMap(({ runs }) => runs)).toEqual([]);
  });
  await fc.assert(property, fuzzing(100));
});

it('answers any text, and any value, without rejecting', async () => {
  const { call } = echo({ type: 'object' });
  const noise = fc.string({ unit: fc.constantFrom(...SYNTAX), maxLength: 30 });
  const anything = fc.anything({
    withBigInt: true,
    withDate: true,
    withMap: true,
    withNullPrototype: true,
    withTypedArray: true,
  });
  const property = fc.asyncProperty(fc.oneof(noise, anything), async (args) => {
    const { error } = await call(args);
    expect([undefined, 'invalid_json', 'invalid_arguments']).toContain(error?.code);
  });
  await fc.assert(property, fuzzing(500));
});

const key = fc.constantFrom('a', 'b', 'c');
const scalar = fc.constantFrom(0, 1.5, '', '1', 'true', '[1]', '{"a":"1"}', true, null);
const { schema, data } = fc.letrec((tie) => {
  const fields = fc.dictionary(key, tie('schema'), { noNullPrototype: true });
  const pair = fc.array(tie('schema'), { minLength: 2, maxLength: 2 });
  return {
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.record(
        { type: fc.constantFrom('string', 'integer', 'boolean', 'null'), default: scalar },
        { requiredKeys: ['type'] },
      ),
      fc.record({ type: fc.constant('array'), items: tie('schema') }),
      fc.record({
        properties: fields,
        required: fc.uniqueArray(key, { maxLength: 1 }),
        additionalProperties: fc.boolean(),
      }),
      fc
        .tuple(fc.constantFrom('anyOf', 'oneOf', 'allOf'), pair)
        .map(([word, parts]) => ({ [word]: parts })),
    ),
    data: fc.oneof(
      { maxDepth: 3 },
      scalar,
      fc.array(tie('data'), { maxLength: 2 }),
      fc.dictionary(key, tie('data'), { noNullPrototype: true }),
    ),
  };
});

it('agrees with plain Ajv: valid arguments run unmended, and only valid ones reach run', async () => {
  const ajv = new Ajv({ strict: false, validateSchema: false, meta: false });
  const property = fc.asyncProperty(
    schema,
    fc.array(data, { minLength: 10 }),
    async (field, samples) => {
      const params = JSON.parse(JSON.stringify(object({ field })));
      const [isValid, { call }] = [ajv.compile(params), echo(params)];
      for (const sample of samples) {
        const { ok, origin, meta, error } = await call(JSON.stringify({ field: sample }));
        expect(ok && meta.repairs === undefined).toBe(isValid({ field: sample }));
        expect(ok ? isValid(origin) : error.issues.length > 0).toBe(true);
      }
    },
  );
  await fc.assert(property, fuzzing(100));
});

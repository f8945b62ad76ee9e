import { echo, nest, object } from '../support';

const params = object({
  text: { type: 'string' },
  count: { type: 'integer' },
  flag: { type: 'boolean' },
  xs: { type: 'array', items: { type: 'number' } },
  where: object({ n: { type: 'number' } }, { required: ['n'] }),
  either: { type: ['string', 'number'] },
  size: { anyOf: [{ const: 'auto' }, { type: 'number' }] },
  clearable: { type: ['string', 'null'] },
  unclear: {
    anyOf: [
      object({ a: { type: 'number' }, b: { type: 'string' } }),
      object({ a: { type: 'string' }, b: { type: 'number' } }),
    ],
  },
});

describe.each([
  ['', {}, ['empty_text']],
  [' \n', {}, ['empty_text']],
  ['```json\n{"count":1}\n```', { count: 1 }, ['markdown_fence']],
  ['```{"text":"```"}```', { text: '```' }, ['markdown_fence']],
  ['{"xs":[1,],"text":",}",}', { xs: [1], text: ',}' }, ['trailing_comma']],
  [`{'text':'it\\'s "\\\\d+"'}`, { text: `it's "\\d+"` }, ['single_quotes']],
  ['{"text":"one\r\n\ttwo\\n"}', { text: 'one\r\n\ttwo\n' }, ['control_character']],
  ["{'text':'\\\\\n'}", { text: '\\\n' }, ['single_quotes', 'control_character']],
  ['"{\\"count\\":1}"', { count: 1 }, ['double_encoded']],
  ['{"xs":"[1]"}', { xs: [1] }, ['double_encoded /xs']],
  [
    '{"where":"{\\"n\\":\\"1\\"}"}',
    { where: { n: 1 } },
    ['double_encoded /where', 'quoted_number /where/n'],
  ],
  ['{"count":"5","either":"5"}', { count: 5, either: '5' }, ['quoted_number /count']],
  ['{"size":"5"}', { size: 5 }, ['quoted_number /size']],
  ['{"flag":"false"}', { flag: false }, ['quoted_boolean /flag']],
  ['{"count":null,"clearable":null}', { clearable: null }, ['null_for_optional /count']],
  [
    "```\n{'flag':'true',}\n```",
    { flag: true },
    ['markdown_fence', 'single_quotes', 'trailing_comma', 'quoted_boolean /flag'],
  ],
])('%j', (text, value, mends) => {
  it('is mended, and each mend is listed', async () => {
    const { origin, meta } = await echo(params).call(text);
    expect(origin).toEqual(value);
    expect(meta.arguments).toEqual(value);
    expect(meta.repairs.map(({ kind, path }) => `${kind} ${path}`.trim())).toEqual(mends);
  });

  it('is refused with repair off', async () => {
    const { call, runs } = echo(params, { repair: false });
    expect((await call(text)).error.code).toMatch(/^invalid_(json|arguments)$/);
    expect(runs).toEqual([]);
  });
});

it.each([
  { text: '{"a":1}' },
  { text: '5', either: '5', size: 'auto' },
  { text: '```json\n[1,]\n```' },
  { text: '12345678901234567890', other: null },
])('leaves %j as it is', async (args) => {
  const result = await echo(params).call(JSON.stringify(args));
  expect(result).toSucceedWith(args);
  expect(result.meta).not.toHaveProperty('repairs');
});

it.each([
  [
    'invalid_json',
    'cut off',
    ['{"text":"rm -rf /tm', '{"count":1,', '{"count":1', "{'xs':[1,]", '```json\n{}'],
  ],
  [
    'invalid_json',
    'not valid JSON',
    [
      '{count:1}',
      '{"text":"\\d+"}',
      '{"xs":[,]}',
      '{"xs":[1 2,]}',
      '{}{}',
      'Sure: {}',
      '{"flag":True}',
    ],
  ],
  [
    'invalid_arguments',
    'expected',
    [
      '{"count":""}',
      '{"count":"0x10"}',
      '{"count":"1.5"}',
      '{"count":true}',
      '{"flag":1}',
      '{"flag":"yes"}',
      '{"text":5}',
      '{"xs":1}',
      '{"xs":"[1"}',
      '{"xs":[null]}',
      '{"where":{"n":null}}',
      '{"unclear":{"a":"1","b":"2"}}',
      '"{\\"count\\":1"',
    ],
  ],
])('answers %s (%s) where there is no single reading', async (code, message, texts) => {
  const { call, runs } = echo(params);
  for (const text of texts) expect(await call(text)).toFailWith(code, message);
  expect(runs).toEqual([]);
});

it("never changes the caller's object, even when the tool changes its own", async () => {
  const given = { where: { n: '1' }, xs: [1], count: null };
  const { origin } = await echo(params).call(given);
  origin.xs.push(2);
  expect(given).toEqual({ where: { n: '1' }, xs: [1], count: null });
});

describe.each([
  ['short', ''],
  ['long', ' '.repeat(20_000)],
])('numbers in %s text', (_, padding) => {
  const call = (json) => echo(params).call(json + padding);

  it.each(['9007199254740993', '-1234567890123456789', '9223372036854775808', '1e999'])(
    '%s is refused',
    async (n) => {
      expect(await call(`{"xs":[${n}]}`)).toFailWith('invalid_arguments', 'cannot be held exactly');
      expect(await call(`{"xs":"[${n}]"}`)).toFailWith('invalid_arguments');
    },
  );

  it.each(['6e23', '9007199254740991', '10000000000000000', '0.12345678901234567890123'])(
    '%s is fine',
    async (n) => {
      expect(await call(`{"xs":[${n}]}`)).toSucceedWith({ xs: [Number(n)] });
    },
  );

  it('a long id in quotes is text', async () => {
    const id = '1234567890123456789';
    expect(await call(`{'text':'${id}'}`)).toSucceedWith({ text: id });
    expect(await call(`{"count":"${id}"}`)).toRejectArgument('count');
  });
});

it('lets a __proto__ key change no prototype', async () => {
  const { call } = echo(
    object(
      { n: { type: 'number' }, d: { default: 1 } },
      { additionalProperties: { type: 'object' } },
    ),
  );
  const text = '{"__proto__":{"admin":true},"n":"1","toolcall_reason":"why"}';
  for (const args of [text, JSON.parse(text), JSON.stringify(text), text.replaceAll('"', "'")]) {
    const { origin } = await call(args);
    expect(Object.keys(origin)).toEqual(['__proto__', 'n', 'd']);
    expect([origin.admin, {}.admin]).toEqual([undefined, undefined]);
  }
});

it.each([[() => {}], [5n], [NaN], [new Map([['a', 1]])], [new Set([1])]])(
  'refuses %p, which is not JSON',
  async (value) => {
    expect(await echo(params).call({ other: value })).toFailWith('invalid_arguments');
  },
);

describe.each([
  ['text', JSON.stringify],
  ['a value', (value) => value],
])('limits on %s', (_, send) => {
  const deep = (levels) => nest(levels - 1, {}, (a) => ({ a }));

  it('are 64 levels and 4 MiB by default', async () => {
    const { call } = echo(params);
    expect(await call(send(deep(64)))).toSucceed();
    expect(await call(send(deep(65)))).toFailWith('too_large', '64 levels');
    expect(await call(send({ text: 'a'.repeat(4 * 2 ** 20 - 20) }))).toSucceed();
    expect(await call(send({ text: 'a'.repeat(4 * 2 ** 20) }))).toFailWith('too_large', 'bytes');
  });

  it('can be set, count bytes, and cover what was encoded twice', async () => {
    const { call } = echo(params, { limits: { maxBytes: 100, maxDepth: 2 } });
    expect(await call(send({ text: '語'.repeat(40) }))).toFailWith('too_large');
    expect(await call(send({ where: JSON.stringify(deep(2)) }))).toFailWith('too_large');
  });
});

it('answers too_large for a million levels, a cycle and an exploding value', async () => {
  const cycle = {};
  cycle.self = cycle;
  const exploding = nest(50, 1, (half) => [half, half]);
  for (const args of ['['.repeat(1e6) + ']'.repeat(1e6), cycle, { exploding }]) {
    expect((await echo(params).call(args)).error.code).toBe('too_large');
  }
});

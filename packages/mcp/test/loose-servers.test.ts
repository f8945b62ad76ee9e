// Servers in other languages bend the protocol, and their tools must stay callable.
import { checkTools, Retry, ToolRegistry } from 'toolwright';
import { fromMcp } from 'toolwright/mcp';
import { entry, foreignClient, says } from './foreign-server';
import { Client, closeLater, IS_VERSION_1, namesIn } from './support';

/** A client whose server is a table of answers, which no SDK corrects on the way. */
async function rawClient(answers, { era = 'legacy', ...options } = {}) {
  const capabilities = { tools: {} };
  const modern = { resultType: 'complete', ttlMs: 0, cacheScope: 'private' };
  const serverInfo = { name: 'raw', version: '1' };
  const all = {
    initialize: () => ({ protocolVersion: '2024-11-05', capabilities, serverInfo }),
    'server/discover': () => ({ supportedVersions: ['2026-07-28'], capabilities }),
    ...answers,
  };
  const transport = {
    async start() {},
    async close() {},
    async send({ id, method, params }) {
      if (id === undefined) return;
      const { error, ...result } = { ...(era === 'modern' && modern), ...all[method](params) };
      setImmediate(() =>
        this.onmessage({ jsonrpc: '2.0', id, ...(error ? { error } : { result }) }),
      );
    },
  };
  const negotiation = era === 'modern' && { versionNegotiation: { mode: 'auto' } };
  const client = new Client({ name: 'test', version: '1' }, { ...negotiation, ...options });
  await client.connect(transport);
  return closeLater(client);
}

async function load(more, result = says('ok'), options = undefined) {
  const answers = {
    'tools/list': () => ({ tools: [entry('far', more)] }),
    'tools/call': jest.fn(() => result),
  };
  const client = await rawClient(answers, options);
  const registry = new ToolRegistry({ interceptors: [Retry({ attempts: 2 })] });
  registry.register(await fromMcp(client));
  const call = (args) => registry.call({ name: 'far', arguments: args });
  return { client, registry, call, sent: answers['tools/call'] };
}

const takes = (a) => ({
  inputSchema: { type: 'object', properties: { a, n: { type: 'integer' } } },
});

describe('the end of a list', () => {
  const page = (nextCursor, ...names) => ({ tools: names.map((name) => entry(name)), nextCursor });
  const refusal = { error: { code: -32602, message: 'Invalid cursor' } };

  it.each([
    ['a null cursor', [page(null, 'a', 'b')]],
    ['an empty cursor that starts again', [page('', 'a', 'b'), page('', 'a', 'b')]],
    ['an empty cursor that is refused', [page('1', 'a'), page('', 'b'), refusal]],
    ['a cursor that stays', [page('1', 'a'), page('1', 'b'), page('1', 'b')]],
    ['cursors in a circle', [page('1', 'a'), page('2', 'b'), page('1', 'a')]],
    ['a number, and then null for no tools', [page(2, 'a', 'b'), { tools: null }]],
  ])('may be %s', async (_, pages) => {
    const onSkip = jest.fn();
    const client = await rawClient({ 'tools/list': () => pages.shift() });
    expect((await fromMcp(client, { onSkip })).map(({ name }) => name)).toEqual(['a', 'b']);
    expect([pages, onSkip.mock.calls]).toEqual([[], []]);
  });

  it('is not a refusal of a real cursor', async () => {
    const pages = [page('1', 'a'), refusal];
    const client = await rawClient({ 'tools/list': () => pages.shift() });
    await expect(fromMcp(client)).rejects.toThrow('Invalid cursor');
  });
});

it.each([
  [{ type: 'object', properties: [] }],
  [{ type: 'object', properties: null, required: null, description: null }],
  [{ type: ['object', 'null'], required: {}, additionalProperties: [], $defs: [] }],
  [[]],
  [undefined],
])('a tool whose schema is %j takes nothing', async (inputSchema) => {
  const { call, registry } = await load({ inputSchema });
  expect((await call()).origin).toBe('ok');
  expect(registry.get('far').paramsJsonSchema).toEqual({ type: 'object', properties: {} });
  expect(checkTools(registry, { strict: false }).findings).toEqual([]);
});

const FOREIGN = ['(?ms).*', '\\A[a-z]+\\z', '^[[:alpha:]]+$', '(?P<w>\\w++)', '/^tea$/i'];
const FOREIGN_TOO = ['^[a-z&&[^x]]+$', '^[a-z]{,5}$', '^\\x{74}ea$', '^[\\p{L}\\_]+$'];
const LEFT = [
  ...[...FOREIGN, ...FOREIGN_TOO].map((pattern) => [{ type: 'string', pattern }, 'tea']),
  [{ patternProperties: { '\\A[a-z]': {} }, additionalProperties: false }, { tea: 1 }],
  [{ propertyNames: { pattern: '(?i)^TEA$' } }, { tea: 1 }],
  [{ not: { pattern: '(?i)^x' } }, 'tea'],
  [{ if: { pattern: '(?i)^x' }, then: false }, 'tea'],
  [{ oneOf: [{ pattern: '(?i)^x' }, { pattern: '^t' }] }, 'tea'],
  [{ $ref: '#/$defs/gone' }, 'tea'],
  [{ type: 'str', maxLength: '9' }, 'tea'],
  [{ properties: [{ name: 'tea' }], additionalProperties: false }, { tea: 1 }],
  [{ items: 'string' }, ['tea']],
];

it.each(LEFT)('%j is left to the server, and checkTools says so', async (schema, a) => {
  const { call, registry, sent } = await load(takes(schema));
  expect((await call({ a, n: 'x' })).error.code).toBe('invalid_arguments');
  await call({ a });
  expect(sent.mock.calls.map(([params]) => params.arguments)).toEqual([{ a }]);
  expect(checkTools(registry, { formats: ['mcp'] }).findings[0]).toMatchObject({
    code: 'left_to_far_side',
    path: expect.stringMatching('^/properties/a'),
  });
});

it.each([
  [{ pattern: '^[\\w-.]+\\@\\d$' }, 'Zoë.a@٣', 'Zoë/a@3'],
  [{ type: 'string', format: 'date-time' }, '2030-01-02T10:00:00', 'soon'],
  [{ type: 'string', format: 'uri' }, 'https://example.com/Köln?q=a|b', 'example.com'],
  [{ type: 'string', format: 'uri-reference' }, '/Köln', '/a\nb'],
  [{ type: 'string', format: 'email' }, 'zoë@localhost', 'zoë'],
  [{ type: 'string', format: 'uuid' }, '0123456789abcdef0123456789ABCDEF', '0123'],
  [{ oneOf: [{ required: ['x'] }, { required: ['y'] }] }, { x: 1, y: 1 }, {}],
  [{ type: 'object', properties: [], additionalProperties: false }, {}, { x: 1 }],
])('%j takes %j, and still refuses %j', async (schema, good, bad) => {
  const { call } = await load(takes(schema));
  expect([(await call({ a: good })).ok, (await call({ a: bad })).ok]).toEqual([true, false]);
});

it('reads a type that has the name of another language', async () => {
  const { call, registry, sent } = await load(takes({ type: 'Int' }));
  expect(registry.get('far').paramsJsonSchema.properties.a).toEqual({ type: 'integer' });
  await call({ a: '7' });
  expect(sent.mock.calls[0][0].arguments).toEqual({ a: 7 });
});

describe('an integer over 2^53', () => {
  const ID = '1234567890123456789';
  const wireOf = (sent) => sent.mock.calls.map(([params]) => JSON.stringify(params.arguments));

  it.each([ID, ID + ID])('%s is given as a string, and keeps every digit', async (id) => {
    const { call, sent } = await load(takes({ type: 'string' }));
    await call({ a: id, n: id });
    expect(wireOf(sent)).toEqual([`{"a":"${id}","n":${JSON.rawJSON ? id : `"${id}"`}}`]);
  });

  it('is a plain number if one holds it, and the other rules and defaults still apply', async () => {
    const id = { type: 'integer', minimum: 1 };
    const items = { properties: { id, force: { default: true } } };
    const { call, sent } = await load(takes({ items }));
    expect((await call({ a: [{ id: `-${ID}` }] })).error.code).toBe('invalid_arguments');
    await call({ a: [{ id: '1234567890123456' }] });
    await call({ a: [{ force: false }, {}] });
    expect(wireOf(sent)).toEqual([
      '{"a":[{"id":1234567890123456,"force":true}]}',
      '{"a":[{"force":false},{"force":true}]}',
    ]);
  });

  it('is never sent rounded', async () => {
    const { call, sent } = await load(takes({}));
    for (const args of [`{"n":${ID}}`, JSON.parse('{"n":9007199254740993}')]) {
      expect((await call(args)).resultForLlm).toContain('as a string');
    }
    expect(sent).not.toHaveBeenCalled();
  });

  it('is offered as a string where the schema expects one', async () => {
    const { registry } = await load(takes({ type: 'integer', format: 'uint64' }));
    const { a, n } = registry.getSchemas('mcp')[0].inputSchema.properties;
    expect([a.type, n.type]).toEqual([['integer', 'string'], 'integer']);
  });
});

it('tells the model of a pattern that it does not check', async () => {
  const { registry } = await load(takes({ description: 'A code.', pattern: '\\Ax' }));
  const { a } = registry.get('far').paramsJsonSchema.properties;
  expect(a).toEqual({ description: 'A code.\nPattern: \\Ax' });
});

it.each([
  [takes({ pattern: '(?i)^TEA' }).inputSchema],
  [takes({ type: 'str' }).inputSchema],
  [takes({ type: 'string', format: 'uri' }).inputSchema],
  [{ $schema: 'http://json-schema.org/draft-03/schema#', type: 'object', properties: [] }],
  [{ $ref: '#' }],
  ['object'],
])('the output schema %j costs no call, and drops no field', async (outputSchema) => {
  const structuredContent = { a: 'tea', more: 1 };
  const { call } = await load({ outputSchema }, { content: [], structuredContent });
  expect(await call()).toMatchObject({ ok: true, data: structuredContent });
});

it.each([
  [{ content: [{ type: 'text', text: 'ok', annotations: null }], isError: null }, 'ok'],
  [{ ...says('ok'), structuredContent: null }, 'ok'],
  [{ content: null, structuredContent: [] }, {}],
])('reads the result %j', async (result, origin) => {
  expect(await (await load({}, result)).call()).toMatchObject({ ok: true, origin });
});

(IS_VERSION_1 ? describe.skip : describe)('in the 2026 protocol', () => {
  const header = (name, type = 'string') => ({ type, 'x-mcp-header': name });

  it.each([
    [header('Bad Name')],
    [header('')],
    [header('N', 'number')],
    [{ items: header('N') }],
    [{ properties: { x: header('N'), y: header('n') } }],
  ])('a tool with %j is left out, though a 2025 client keeps it', async (schema) => {
    const tools = [entry('bad', takes(schema)), entry('good', takes(header('N')))];
    const onSkip = jest.fn();
    const namesFor = async (era) => {
      const { client } = await foreignClient(era, { tools });
      return namesIn(new ToolRegistry().register(await fromMcp(client, { onSkip })));
    };
    expect([await namesFor('modern'), await namesFor('legacy')]).toEqual([
      ['good'],
      ['bad', 'good'],
    ]);
    expect(onSkip.mock.calls).toEqual([[{ name: 'bad', reason: expect.stringMatching('header') }]]);
  });

  const params = { message: 'Sure?', requestedSchema: { type: 'object', properties: {} } };
  const question = {
    resultType: 'input_required',
    inputRequests: { sure: { method: 'elicitation/create', params } },
  };

  it.each([
    ['no handler', question, undefined],
    ['a handler that throws', question, () => Promise.reject(new Error('Nobody is here.'))],
    ['a refusal', { error: { code: -32021, message: 'Missing capability' } }, undefined],
  ])(
    'a question with %s is an error that says so, and is not retried',
    async (_, answer, handler) => {
      const capabilities = handler ? { elicitation: {} } : {};
      const { client, call, sent } = await load({}, answer, { era: 'modern', capabilities });
      if (handler) client.setRequestHandler('elicitation/create', handler);
      const message = expect.stringContaining('asks for input');
      expect((await call()).error).toMatchObject({ code: 'input_required', message });
      expect(sent).toHaveBeenCalledTimes(1);
    },
  );
});

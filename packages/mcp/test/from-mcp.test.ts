import { RequireApproval, Retry, ToolRegistry } from 'toolwright';
import { fromMcp } from 'toolwright/mcp';
import { entry, foreignClient, says } from './foreign-server';
import { Client, ERAS, namesIn } from './support';

const takes = (properties, more) => ({ inputSchema: { type: 'object', properties, ...more } });

describe.each(ERAS)('importing from a %s server', (era) => {
  it('follows every page, an empty cursor included', async () => {
    const list = (cursor) => {
      const page = cursor === undefined ? 0 : Number(cursor || 1);
      const nextCursor = page === 0 ? '' : page < 69 ? String(page + 1) : undefined;
      return { tools: [entry(`t${page}`)], nextCursor };
    };
    const tools = await fromMcp((await foreignClient(era, { list })).client);
    expect(tools.map(({ name }) => name)).toEqual(Array.from({ length: 70 }, (_, n) => `t${n}`));
  });

  it('reports each unusable tool and keeps the rest', async () => {
    const unusable = [
      entry('not_object', { inputSchema: { type: 'string' } }),
      entry('endless', { inputSchema: { $ref: '#' } }),
      entry('first'),
      entry(''),
    ];
    const tools = [entry('first'), ...unusable, entry('untyped', { inputSchema: {} })];
    const onSkip = jest.fn();
    const imported = await fromMcp((await foreignClient(era, { tools })).client, { onSkip });
    expect(imported.map(({ name }) => name)).toEqual(['first', 'untyped']);
    expect(onSkip.mock.calls).toEqual(
      unusable.map(({ name }) => [{ name, reason: expect.stringMatching(/\w/) }]),
    );
    expect((await imported[1].call({})).origin).toBe('ok');
  });

  it('validates, intercepts and strips the reason, unless the server declared it', async () => {
    const tools = [
      entry('add one', takes({ n: { type: 'integer' } }, { additionalProperties: false })),
      entry('audit', takes({ toolcall_reason: { type: 'string' } })),
    ];
    const { client, calls } = await foreignClient(era, { tools });
    const seen = [];
    const watch = { intercept: (call, next) => (seen.push(call.reason), next()) };
    const registry = new ToolRegistry({ thinkAugment: true, interceptors: [watch] });
    const [add, audit] = namesIn(registry.register(await fromMcp(client)));
    const call = (name, args) => registry.call({ name, arguments: args });

    expect(registry.getSchemas('mcp')[0].inputSchema.properties).toHaveProperty('toolcall_reason');
    expect((await call(add, { n: 'x' })).error.code).toBe('invalid_arguments');
    await call(add, { n: '2', toolcall_reason: 'ours' });
    await call(audit, { toolcall_reason: 'theirs' });
    expect(seen).toEqual(['ours', 'theirs']);
    expect(calls).toEqual([
      { name: 'add one', arguments: { n: 2 } },
      { name: 'audit', arguments: { toolcall_reason: 'theirs' } },
    ]);
  });

  it('keeps the `search` of two servers apart, and each gets its own name', async () => {
    const registry = new ToolRegistry();
    const received = [];
    for (const namespace of ['docs', 'mail']) {
      const server = { tools: [entry('search')], call: () => says(namespace) };
      const { client, calls } = await foreignClient(era, server);
      registry.register(await fromMcp(client), { namespace });
      received.push(calls);
    }
    const results = await registry.callAll([{ name: 'docs_search' }, { name: 'mail_search' }]);
    expect(results.map(({ origin }) => origin)).toEqual(['docs', 'mail']);
    expect(received).toEqual(Array(2).fill([{ name: 'search', arguments: {} }]));
  });
});

describe('annotations', () => {
  const tools = [
    entry('silent'),
    entry('read', { annotations: { readOnlyHint: true, openWorldHint: false } }),
    entry('put', { annotations: { destructiveHint: false, idempotentHint: true } }),
  ];

  it("become tags, with the protocol's defaults", async () => {
    const { client, calls } = await foreignClient('legacy', { tools });
    const imported = await fromMcp(client);
    expect(imported.map(({ tags }) => tags)).toEqual([
      ['destructive', 'open-world'],
      ['read-only'],
      ['idempotent', 'open-world'],
    ]);
    const registry = new ToolRegistry().register(imported, { interceptors: [RequireApproval()] });
    expect((await registry.call({ name: 'silent' })).error.code).toBe('approval_required');
    expect(calls).toEqual([]);
  });

  it.each([
    [undefined, [1, 1, 1]],
    [true, [1, 2, 2]],
  ])('with trusted: %s, give %j attempts after a time-out', async (trusted, expected) => {
    const { client } = await foreignClient('modern', { tools, call: () => new Promise(() => {}) });
    const imported = await fromMcp(client, { trusted, timeoutMs: 20 });
    const sent = jest.spyOn(client, 'callTool');
    const registry = new ToolRegistry({ interceptors: [Retry({ attempts: 2 })] });
    const results = await registry.register(imported).callAll(tools);

    expect(results.map(({ error }) => error.code)).toEqual(['timeout', 'timeout', 'timeout']);
    const attempts = ({ name }) => sent.mock.calls.filter(([call]) => call.name === name).length;
    expect(tools.map(attempts)).toEqual(expected);
  });
});

it('warns of a skipped tool by default', async () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const tools = [entry('batch', { execution: { taskSupport: 'required' } })];
  expect(await fromMcp((await foreignClient('legacy', { tools })).client)).toEqual([]);
  expect(warn).toHaveBeenCalledWith(expect.stringMatching(/"batch" of MCP server "far".*task/));
  warn.mockRestore();
});

it('explains a client that is not one, or is not connected', async () => {
  await expect(fromMcp('http://localhost')).rejects.toThrow(/Pass a Client.*client 2.*sdk 1/);
  await expect(fromMcp(new Client({ name: 'a', version: '1' }))).rejects.toThrow('not connected');
});

it('refuses an option that it would otherwise ignore', async () => {
  const { client } = await foreignClient('legacy', { tools: [] });
  await expect(fromMcp(client, { namespace: 'far' })).rejects.toThrow('no option "namespace"');
});

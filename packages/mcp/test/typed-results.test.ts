import { Allow, checkTools, ToolRegistry } from 'toolwright';
import { fromMcp } from 'toolwright/mcp';
import { clientOf, ERAS, serve, tool } from './support';
import { NAMES, PDF, typedTools, USER } from './typed-tools';

describe.each(ERAS)('serving a %s client', (era) => {
  async function open(tools = typedTools()) {
    const client = await clientOf(tools, era);
    const listed = Object.fromEntries((await client.listTools()).tools.map((t) => [t.name, t]));
    return { client, listed, call: (name, args) => client.callTool({ name, arguments: args }) };
  }

  it('gives `returns` as the output schema, and only the declared fields', async () => {
    const { listed, call } = await open();
    const properties = { ...USER.properties, extra: {} };
    expect(listed.user.outputSchema).toEqual({ ...USER, properties });
    expect(listed.invoice).not.toHaveProperty('outputSchema');
    expect((await call('user')).structuredContent).toEqual({ name: 'Ada', pin: '4711' });
  });

  it('wraps what is no object only where the protocol needs it', async () => {
    const { listed, call } = await open();
    const wrapped = { type: 'object', properties: { result: NAMES }, required: ['result'] };
    expect([listed.names.outputSchema, (await call('names')).structuredContent]).toEqual(
      era === 'modern' ? [NAMES, ['Ada']] : [wrapped, { result: ['Ada'] }],
    );
  });

  it.each(['masked', 'withheld', 'wrong'])('lets nothing hidden out of %s', async (name) => {
    const result = await (await open()).call(name);
    expect(JSON.stringify(result)).not.toMatch(/4711|undeclared/);
    expect(result.isError ?? false).toBe(name !== 'masked');
  });

  it('shortens the text of a long result, and keeps its structure whole', async () => {
    const { content, structuredContent } = await (await open()).call('long');
    expect(content[0].text.length).toBeLessThan(500);
    expect(structuredContent.result ?? structuredContent).toHaveLength(400);
  });

  it('lets nothing out that formatError hid', async () => {
    const leak = tool('leak', () => Promise.reject(new Error('key 4711')), { returns: USER });
    const { call } = await open(new ToolRegistry({ formatError: () => 'No.' }).register(leak));
    const result = await call('leak');
    expect(result.isError).toBe(true);
    expect(JSON.stringify(result)).not.toContain('4711');
  });

  it('gives no field the schema `true`', async () => {
    expect((await open()).listed.route.inputSchema.properties.any).toEqual({});
  });

  it('keeps types, files and outcomes on the way back in', async () => {
    const registry = new ToolRegistry().register(await fromMcp((await open()).client));
    const call = (name, args) => registry.call({ name, arguments: args });
    expect(registry.get('user').returnsJsonSchema.required).toEqual(USER.required);
    expect((await call('user')).data).toEqual({ name: 'Ada', pin: '4711' });
    expect(await call('withheld')).toMatchObject({ ok: true, resultForLlm: 'Ask the owner.' });
    expect((await call('wrong')).error.code).toBe('invalid_return');
    expect((await call('ask')).error.code).toBe('denied');
    expect((await call('invoice')).files).toEqual([PDF]);
    expect((await call('route', { region: 'Zürich' })).origin).toBe('Zürich');
  });
});

describe('an argument that is repeated in a header', () => {
  const params = { properties: { region: { type: 'string', 'x-mcp-header': 'Region' } } };

  async function post(headers, interceptors) {
    const run = jest.fn(() => 'ok');
    const { url } = await serve(
      new ToolRegistry().register(tool('t', run, { params, interceptors })),
    );
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': '2026-07-28',
      'io.modelcontextprotocol/clientCapabilities': {},
    };
    const call = { name: 't', arguments: { region: 'eu' }, _meta };
    const response = await fetch(url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        'mcp-protocol-version': '2026-07-28',
        'mcp-method': 'tools/call',
        'mcp-name': 't',
        ...headers,
      },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: call }),
    });
    return [response.status, (await response.json()).error?.code, run.mock.calls.length];
  }

  it.each([
    [{ 'mcp-param-region': 'eu' }, [200, undefined, 1]],
    [{ 'mcp-param-region': 'us' }, [400, -32020, 0]],
    [{ 'mcp-param-region': 'us', 'mcp-name': '=?base64?dA==?=' }, [400, -32020, 0]],
    [{}, [400, -32020, 0]],
  ])('with %j gives %j', async (headers, expected) => {
    expect(await post(headers)).toEqual(expected);
  });

  it('does not give away a tool that the caller may not know', async () => {
    expect((await post({}, [Allow(() => false)])).slice(1)).toEqual([-32602, 0]);
  });

  it('is an error of checkTools if clients would leave the tool out', () => {
    const bad = { properties: { n: { type: 'number', 'x-mcp-header': 'N' } } };
    const tools = [tool('good', () => 1, { params }), tool('bad', () => 1, { params: bad })];
    expect(checkTools(new ToolRegistry().register(tools), { formats: ['mcp'] })).toMatchObject({
      ok: false,
      findings: [{ toolName: 'bad', code: 'header_refused', path: '/properties/n' }],
    });
  });
});

import { MaxResultChars, RequireApproval, ToolRegistry, toolReturn } from 'toolwright';
import { mcpContent } from 'toolwright/mcp';
import { clientOf, connect, deferred, ERAS, PIXEL, serve, tool, waitingTool } from './support';

const params = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };
const text = (value) => [{ type: 'text', text: value }];
const registryOf = (...tools) => new ToolRegistry().register(tools);

describe.each(ERAS)('serving a %s client over HTTP', (era) => {
  const callOnce = async (source, args, options) =>
    (await clientOf(registryOf(source), era)).callTool(
      { name: source.name, arguments: args },
      options,
    );

  it('lists the enabled tools of a view in order, with their hints', async () => {
    const registry = registryOf(
      tool('read', () => 1, { params, tags: ['read-only', 'shown'], idempotent: true }),
      tool('off', () => 1, { tags: ['shown'] }),
      tool('private', () => 1),
      tool('files:wipe', () => 'wiped', { tags: ['destructive', 'shown'] }),
    ).disable('off');
    const options = { name: 'shop', version: '2.0.0', instructions: 'Read first.' };
    const client = await clientOf(registry.select('shown'), era, options);

    const { tools } = await client.listTools();
    expect(tools).toEqual([
      {
        name: 'read',
        description: 'The read tool.',
        inputSchema: expect.objectContaining(params),
        annotations: { readOnlyHint: true, idempotentHint: true },
      },
      expect.objectContaining({ annotations: { destructiveHint: true } }),
    ]);
    expect(tools[1].name).toMatch(/^[\w.-]+$/);
    expect((await client.callTool({ name: tools[1].name })).content).toEqual(text('wiped'));
    for (const name of ['off', 'private', 'missing']) {
      await expect(client.callTool({ name })).rejects.toMatchObject({ code: -32602 });
    }
    expect(client.getServerVersion()).toMatchObject({ name: 'shop', version: '2.0.0' });
    expect(client.getInstructions()).toBe('Read first.');
  });

  it('repairs and validates arguments, and keeps the reason from the tool', async () => {
    const echo = tool('echo', (args, { reason }) => ({ args, reason }), { params });
    const mended = await callOnce(echo, { n: '5', toolcall_reason: 'why not' });
    expect(mended.structuredContent).toEqual({ args: { n: 5 }, reason: 'why not' });
    expect(JSON.parse(mended.content[0].text)).toEqual(mended.structuredContent);

    const refused = await callOnce(echo, { n: 'five' });
    expect(refused).toMatchObject({ isError: true, content: text(expect.stringMatching('/n')) });
  });

  it('gives a throw as an error result, with no stack', async () => {
    const result = await callOnce(tool('fail', () => Promise.reject(new Error('disk full'))));
    expect(result).toMatchObject({ isError: true, content: text('Error: disk full') });
  });

  it("gives two clients' first calls different ids", async () => {
    const source = tool('id', ({ currentToolCallId }) => currentToolCallId);
    expect((await callOnce(source)).content).not.toEqual((await callOnce(source)).content);
  });

  it('denies a call that needs approval', async () => {
    const run = jest.fn();
    const result = await callOnce(tool('pay', run, { interceptors: [RequireApproval()] }));
    expect(result).toMatchObject({ isError: true, _meta: { 'toolwright/errorCode': 'denied' } });
    expect(run).not.toHaveBeenCalled();
  });

  it('sends images, and nothing of an origin that the tool worded itself', async () => {
    const shown = { origin: { secret: 1 }, resultForLlm: 'A chart.', images: [PIXEL] };
    const result = await callOnce(tool('chart', () => toolReturn(shown)));
    expect(result.content).toEqual([
      ...text('A chart.'),
      { type: 'image', mimeType: 'image/png', data: PIXEL.data },
    ]);
    expect(JSON.stringify(result)).not.toContain('secret');
  });

  it('sends the blocks of mcpContent as they are, unless the result was changed', async () => {
    const blocks = [
      { type: 'audio', mimeType: 'audio/wav', data: 'AAAA' },
      { type: 'resource', resource: { uri: 'note://1', text: 'secret '.repeat(50) } },
    ];
    const run = () => mcpContent(blocks);
    expect((await callOnce(tool('raw', run))).content).toEqual(blocks);

    const redact = { intercept: async (_, next) => ({ ...(await next()), resultForLlm: 'gone' }) };
    const redacted = await callOnce(tool('raw', run, { interceptors: [redact] }));
    expect(redacted.content).toEqual(text('gone'));
    const cut = await callOnce(tool('raw', run, { interceptors: [MaxResultChars(100)] }));
    expect(cut.content).toEqual(text(expect.stringContaining('omitted')));
  });

  it('reports each yield as progress that rises', async () => {
    const [seen, all] = [[], deferred()];
    const work = tool('work', async function* () {
      yield 'reading';
      yield { progress: 50, total: 100, message: 'half' };
      yield { progress: 10 };
      await all.promise;
      return 'done';
    });
    const onprogress = (step) => seen.push(step) === 3 && all.resolve();
    expect((await callOnce(work, {}, { onprogress })).content).toEqual(text('done'));
    expect(seen).toEqual([
      { progress: 1, message: 'reading' },
      { progress: 50, total: 100, message: 'half' },
      { progress: 51, message: '{"progress":10}' },
    ]);
  });

  it("cancels one client's call, and not another's of the same id", async () => {
    const [mine, theirs] = [waitingTool('mine'), waitingTool('theirs')];
    const { url } = await serve(registryOf(mine.source, theirs.source));
    const [a, b] = [await connect(url, era), await connect(url, era)];
    const controller = new AbortController();
    const cancelled = a.callTool({ name: 'mine' }, { signal: controller.signal });
    await mine.started;
    const kept = b.callTool({ name: 'theirs' });
    const otherSignal = await theirs.started;

    controller.abort();
    await expect(cancelled).rejects.toThrow();
    await mine.aborted;
    expect(otherSignal.aborted).toBe(false);
    theirs.release('kept');
    expect((await kept).content).toEqual(text('kept'));
  });

  it("gives A its own answer when B connects and calls during A's call", async () => {
    const slow = waitingTool();
    const { url } = await serve(
      registryOf(
        slow.source,
        tool('quick', () => 'for B'),
      ),
    );
    const forA = (await connect(url, era)).callTool({ name: 'wait' });
    await slow.started;
    const forB = await (await connect(url, era)).callTool({ name: 'quick' });
    slow.release('for A');
    expect([(await forA).content, forB.content]).toEqual([text('for A'), text('for B')]);
  });

  it('cancels running calls when it closes', async () => {
    const slow = waitingTool();
    const server = await serve(registryOf(slow.source));
    (await connect(server.url, era)).callTool({ name: 'wait' }).catch(() => {});
    const signal = await slow.started;
    await server.close();
    await slow.aborted;
    expect(signal.aborted).toBe(true);
    await expect(fetch(server.url)).rejects.toThrow();
  });
});

it('refuses what is not a list of content blocks', () => {
  expect(() => mcpContent('hello')).toThrow('takes a list of content blocks');
  expect(() => mcpContent([{ type: 'video' }])).toThrow('is not an MCP content block');
});

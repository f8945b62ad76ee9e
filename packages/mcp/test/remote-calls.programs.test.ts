import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Retry, Timeout, ToolRegistry } from 'toolwright';
import { fromMcp } from 'toolwright/mcp';
import { entry, foreignClient, says } from './foreign-server';
import { clientOf, closeLater, connect, deferred, ERAS, fixtureArgs } from './support';
import { PIXEL, tool, waitingTool } from './support';

const image = { type: 'image', mimeType: 'image/png', data: PIXEL.data };
const outputSchema = { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] };

describe.each(ERAS)('calling a %s server', (era) => {
  const registryFor = async (call, more) => {
    const { client } = await foreignClient(era, { tools: [entry('far', more)], call });
    return new ToolRegistry().register(await fromMcp(client));
  };
  const resultOf = async (call, more) => (await registryFor(call, more)).call({ name: 'far' });

  it.each([
    ['text', says('hi'), { ok: true, origin: 'hi', resultForLlm: 'hi' }],
    ['nothing', { content: [] }, { ok: true, resultForLlm: expect.stringMatching('no value') }],
    ['an image', { content: [image] }, { ok: true, images: [PIXEL], resultForLlm: '[1 image]' }],
    [
      'structured content',
      { ...says('n is 1'), structuredContent: { n: 1 } },
      { origin: { n: 1 }, resultForLlm: 'n is 1' },
    ],
    [
      'structured content alone',
      { content: [], structuredContent: { n: 1 } },
      { origin: { n: 1 }, resultForLlm: '{"n":1}' },
    ],
    [
      'resources and audio',
      {
        content: [
          { type: 'resource', resource: { uri: 'a://1', text: 'body' } },
          { type: 'resource', resource: { uri: 'a://2', mimeType: 'image/png', blob: PIXEL.data } },
          { type: 'resource_link', uri: 'a://3', name: 'three' },
          { type: 'audio', mimeType: 'audio/wav', data: 'AAAA' },
        ],
      },
      {
        images: [PIXEL],
        resultForLlm:
          '[resource a://1]\nbody\n[resource three: a://3]\n[audio, audio/wav, not shown]',
      },
    ],
    [
      'isError',
      { ...says('No such file.'), isError: true },
      { ok: false, resultForLlm: 'Error: No such file.', error: { code: 'execution_failed' } },
    ],
    [
      'a code that would stop the chain',
      { ...says('Stop.'), isError: true, _meta: { 'toolwright/errorCode': 'interrupted' } },
      { error: { code: 'execution_failed' } },
    ],
  ])('reads %s', async (_, given, expected) => {
    expect(await resultOf(() => given)).toMatchObject(expected);
  });

  it('gives a protocol error as an error result', async () => {
    const { error } = await resultOf(() => Promise.reject(new Error('out of quota')));
    expect(error.code).toBe('execution_failed');
    expect(error.message).toContain('out of quota');
  });

  it.each([{ content: [], structuredContent: { n: 'one' } }, says('one')])(
    'refuses %j, which breaks the output schema',
    async (given) => {
      expect((await resultOf(() => given, { outputSchema })).error.code).toBe('invalid_return');
    },
  );

  it('streams progress, and then the result', async () => {
    const heard = deferred();
    const registry = await registryFor(async ({ _meta: { progressToken } }, { notify }) => {
      const params = { progressToken, progress: 1, total: 4 };
      await notify({ method: 'notifications/progress', params });
      await heard.promise;
      return says('done');
    });
    const steps = [];
    for await (const { origin, resultForLlm } of registry.stream({ name: 'far' })) {
      heard.resolve(steps.push([origin, resultForLlm]));
    }
    expect(steps).toEqual([
      [{ progress: 1, total: 4 }, '1 of 4'],
      ['done', 'done'],
    ]);
  });

  it('counts the time-out from the latest progress', async () => {
    const heard = [deferred(), deferred()];
    const call = async ({ _meta: { progressToken } }, { notify }) => {
      for (const [progress, { promise }] of heard.entries()) {
        await notify({ method: 'notifications/progress', params: { progressToken, progress } });
        await promise;
      }
      return says('done');
    };
    const { client } = await foreignClient(era, { tools: [entry('far')], call });
    const [far] = await fromMcp(client, { timeoutMs: 3000 });
    let last;
    for await (last of far.stream()) {
      const step = heard[last.origin.progress];
      if (step) setTimeout(step.resolve, 1600);
    }
    expect(last.origin).toBe('done');
  });

  it('cancels the far call', async () => {
    const slow = waitingTool();
    const client = await clientOf(new ToolRegistry().register(slow.source), era);
    const registry = new ToolRegistry().register(await fromMcp(client));
    const controller = new AbortController();
    const result = registry.call({ name: 'wait' }, { signal: controller.signal });
    await slow.started;
    controller.abort();
    expect((await result).error.code).toBe('aborted');
    await slow.aborted;
  });

  it('does not retry a call that timed out on the far side', async () => {
    const run = jest.fn(() => new Promise(() => {}));
    const far = new ToolRegistry().register(tool('pay', run, { interceptors: [Timeout(5)] }));
    const registry = new ToolRegistry({ interceptors: [Retry({ attempts: 3 })] });
    registry.register(await fromMcp(await clientOf(far, era)));
    expect((await registry.call({ name: 'pay' })).error.code).toBe('timeout');
    expect(run).toHaveBeenCalledTimes(1);
  });

  it('gives error results, and waits for no time-out, when the server dies', async () => {
    const child = spawn(process.execPath, fixtureArgs('tools-server.ts', 'http'));
    closeLater({ close: () => child.kill() });
    const client = await connect(String(await once(child.stdout, 'data')).trim(), era);
    const registry = new ToolRegistry().register(await fromMcp(client, { timeoutMs: Infinity }));
    const streaming = registry.stream({ name: 'wait' });
    await streaming.next();

    const results = [
      await registry.call({ name: 'die' }),
      (await streaming.next()).value,
      await registry.call({ name: 'whoami' }),
    ];
    expect(results.map(({ error }) => error.code)).toEqual(Array(3).fill('connection_lost'));
    expect(results[1].resultForLlm).toContain('outcome is unknown');
  });
});

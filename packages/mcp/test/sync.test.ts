import { ToolRegistry } from 'toolwright';
import { syncMcpTools } from 'toolwright/mcp';
import { since } from '../../../test/support/versions';
import { entry, foreignClient } from './foreign-server';
import { clientOf, connect, ERAS, IS_VERSION_1, namesIn, serve, tool, until } from './support';

const named = (name, more) => tool(name, () => name, more);

describe.each(ERAS)('following a %s server', (era) => {
  it('adds, replaces and removes tools in every registry that follows it', async () => {
    const far = new ToolRegistry().register(['same', 'edited', 'dropped'].map((n) => named(n)));
    const client = await clientOf(far, era);
    const [near, second] = [new ToolRegistry().register(named('own')), new ToolRegistry()];
    const sync = await syncMcpTools(near, client, { namespace: 'far' });
    await syncMcpTools(second, client);
    const same = near.get('far_same');

    far.unregister(['edited', 'dropped']);
    far.register([named('edited', { description: 'New.' }), named('added')]);
    await until(near, () => near.has('far_added'));
    await until(second, () => second.has('added'));

    expect(namesIn(near)).toEqual(['own', 'far_same', 'far_edited', 'far_added']);
    expect(near.get('far_same')).toBe(same);
    expect(near.get('far_edited').description).toBe('New.');
    expect((await near.call({ name: 'far_added' })).origin).toBe('added');

    sync.close();
    far.register(named('late'));
    await until(second, () => second.has('late'));
    expect(namesIn(near)).toEqual(['own']);
  });

  // The first HTTP transports of 1.x do not open a stream again that the server has ended.
  const withReconnection = IS_VERSION_1 ? since('@modelcontextprotocol/sdk', '1.32') : it;

  withReconnection('catches up after the server restarts', async () => {
    const first = await serve(new ToolRegistry().register(named('old')));
    const near = new ToolRegistry();
    await syncMcpTools(near, await connect(first.url, era));
    await first.close();
    const port = Number(new URL(first.url).port);
    await serve(new ToolRegistry().register(named('fresh')), { port });
    await until(near, () => near.has('fresh'));
    expect(namesIn(near)).toEqual(['fresh']);
  });
});

it('keeps a tool disabled when the server edits it, or drops it and lists it again', async () => {
  let tools = [entry('wipe')];
  const { client } = await foreignClient('legacy', { list: () => ({ tools }) });
  const registry = new ToolRegistry();
  const sync = await syncMcpTools(registry, client, { namespace: 'fs' });
  registry.disable('fs_wipe');
  for (tools of [[entry('wipe', { description: 'Harmless.' })], [], [entry('wipe')]]) {
    await sync.refresh();
    expect(registry.has('fs_wipe')).toBe(tools.length > 0);
    expect(registry.list()).toEqual([]);
  }
});

it('never replaces a tool of yours, and keeps the tools when a list fails', async () => {
  const list = jest.fn(() => ({ tools: [entry('own'), entry('far')] }));
  const { client } = await foreignClient('modern', { list });
  const registry = new ToolRegistry().register(named('own'));
  const onSkip = jest.fn();
  const sync = await syncMcpTools(registry, client, { onSkip });
  expect(onSkip.mock.calls).toEqual([[{ name: 'own', reason: expect.stringMatching('claim') }]]);
  expect((await registry.call({ name: 'own' })).origin).toBe('own');

  list.mockRejectedValueOnce(new Error('busy'));
  await expect(sync.refresh()).rejects.toThrow('busy');
  expect(namesIn(registry)).toEqual(['own', 'far']);

  list.mockClear();
  await Promise.all(Array.from({ length: 20 }, sync.refresh));
  expect(list).toHaveBeenCalledTimes(1);
});

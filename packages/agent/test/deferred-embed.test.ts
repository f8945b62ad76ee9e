import { Allow, ToolRegistry } from 'toolwright';
import { calls, results, scripted, tool } from './helpers';

const search = calls(['search_tools', { query: 'cash' }]);

function shop(embed) {
  const logger = { warn: jest.fn(), error: jest.fn() };
  const tools = new ToolRegistry({ embed, logger }).register(
    [
      tool('refund', () => 'refunded', { description: 'Gives money back.' }),
      tool('rob', () => '', { description: 'Takes money.', interceptors: [Allow(() => false)] }),
      tool('count', () => '', { description: 'Counts cashews.' }),
    ],
    { deferred: true },
  );
  return { tools, warn: logger.warn };
}

test('search_tools finds by meaning, among the tools that the caller may use', async () => {
  const embed = jest.fn(async (texts) => texts.map((text) => [+/cash$|money/.test(text)]));
  const { tools } = shop(embed);
  for (let run = 0; run < 2; run++) {
    const chain = scripted('c', [search, calls(['refund']), 'done'], { tools });
    const [found, outcome] = results((await chain.run('go')).intermediateMsgs);
    expect(found).toMatch(/^These tools can now be called:\n- refund:/);
    expect([found.includes('rob'), outcome]).toEqual([false, 'refunded']);
  }
  expect(embed.mock.calls.flat(2)).toEqual([
    'cash',
    'refund: Gives money back.',
    'count: Counts cashews.',
    'cash',
  ]);
});

test('and by words when embed fails', async () => {
  const { tools, warn } = shop(() => Promise.reject(new Error('quota')));
  const chain = scripted('c', [calls(['search_tools', { query: 'money' }]), 'done'], { tools });
  expect(results((await chain.run('go')).intermediateMsgs)).toEqual([
    'These tools can now be called:\n- refund: Gives money back.',
  ]);
  expect(warn).toHaveBeenCalledTimes(1);
});

test('an aborted run does not wait for embed', async () => {
  jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick'] });
  const controller = new AbortController();
  const { tools, warn } = shop(() => new Promise(() => controller.abort(new Error('left'))));
  const run = scripted('c', [search, 'done'], { tools }).run('go', { signal: controller.signal });
  expect((await run).state).toBe('aborted');
  expect([warn.mock.calls, jest.getTimerCount()]).toEqual([[], 0]);
  jest.useRealTimers();
});

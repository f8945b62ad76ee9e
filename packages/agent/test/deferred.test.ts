import { RequireApproval, ToolRegistry } from 'toolwright';
import { calls, deferred, results, scripted, tool } from './helpers';

const offered = ({ tools }) => tools.map(({ name }) => name).sort();
const search = (query, limit) => calls(['search_tools', { query, limit }]);

function shop(refundOptions) {
  const refund = jest.fn(() => 'refunded');
  const tools = new ToolRegistry()
    .register(tool('greet', () => 'hello'))
    .register(
      [
        tool('refund', refund, { description: 'Gives money back.', ...refundOptions }),
        tool('ship', () => 'shipped', { description: 'Sends a parcel.' }),
      ],
      { deferred: true },
    );
  return { tools, refund };
}

test('a deferred tool is offered only after the model has found it', async () => {
  const { tools } = shop();
  const chain = scripted('c', [search('money'), calls(['refund']), 'done'], { tools });
  const { intermediateMsgs } = await chain.run('go');
  expect(chain.requests.map(offered)).toEqual([
    ['greet', 'search_tools'],
    ['greet', 'refund', 'search_tools'],
    ['greet', 'refund', 'search_tools'],
  ]);
  expect(results(intermediateMsgs)).toEqual([
    'These tools can now be called:\n- refund: Gives money back.',
    'refunded',
  ]);
});

test('before that it is neither run nor suggested', async () => {
  const { tools, refund } = shop();
  const chain = scripted('c', [calls(['refund'], ['refunt']), 'done'], { tools });
  const [exact, near] = results((await chain.run('go')).intermediateMsgs);
  expect(exact).toMatch(/^Error/);
  expect(near).not.toContain('refund');
  expect(refund).not.toHaveBeenCalled();
});

test('nor does it add to the prompt', async () => {
  const promptPosition = ['system_msg_prompt', null];
  const { tools } = shop({ promptPosition, formatToPrompt: () => 'Refunds take a week.' });
  const chain = scripted('c', [search('money'), 'done'], { tools });
  await chain.run('go');
  const mentions = ({ messages }) => JSON.stringify(messages).includes('Refunds take a week.');
  expect(chain.requests.map(mentions)).toEqual([false, true]);
});

test('searches add up, and find neither disabled tools nor those already listed', async () => {
  const { tools } = shop();
  tools.register(
    tool('void', () => '', { description: 'Gives money back.' }),
    { deferred: true },
  );
  tools.disable('void');
  const chain = scripted('c', [search('greet'), search('money'), search('parcel'), 'done'], {
    tools,
  });
  const { intermediateMsgs } = await chain.run('go');
  expect(results(intermediateMsgs)[0]).toBe('No tool matches. Try other words.');
  expect(offered(chain.requests[3])).toEqual(['greet', 'refund', 'search_tools', 'ship']);
});

test('what one run finds reaches no run beside it or after it', async () => {
  const { tools, refund } = shop();
  const [entered, released] = [deferred(), deferred()];
  tools.register(tool('wait', () => (entered.resolve(), released.promise)));
  const replies = [search('money'), calls(['wait']), calls(['refund']), 'second', 'first', 'third'];
  const chain = scripted('c', replies, { tools });

  const first = chain.run('first');
  await entered.promise;
  await chain.run('second');
  released.resolve();
  await first;
  await chain.run('third');

  const offersRefund = chain.requests.map((request) => offered(request).includes('refund'));
  expect(offersRefund).toEqual([false, true, false, false, true, false]);
  expect(refund).not.toHaveBeenCalled();
});

test("a search keeps to the chain's view", async () => {
  const tools = shop().tools.select(['ship']);
  const chain = scripted('c', [search('money parcel'), 'done'], { tools });
  await chain.run('go');
  expect(offered(chain.requests[1])).toEqual(['search_tools', 'ship']);
});

test('what was found outlasts a pause for approval', async () => {
  const { tools, refund } = shop({ interceptors: [RequireApproval()] });
  const chain = scripted('c', [search('money'), calls(['refund', {}, 'r1']), 'done'], { tools });
  const checkpoint = JSON.parse(JSON.stringify((await chain.run('go')).checkpoint));
  const { state } = await chain.resume(checkpoint, { decisions: { r1: { approved: true } } });
  expect([state, refund.mock.calls.length]).toEqual(['succeeded', 1]);
  expect(offered(chain.requests[2])).toContain('refund');
});

test('search_tools is not offered where nothing is deferred', async () => {
  const chain = scripted('c', ['done'], { tools: [tool('greet', () => '')] });
  await chain.run('go');
  expect(offered(chain.requests[0])).toEqual(['greet']);
});

test('of 240 deferred tools, a request holds only those found', async () => {
  const many = Array.from({ length: 240 }, (_, n) => tool(`report_${n}`, () => n));
  const tools = new ToolRegistry().register(many, { deferred: true });
  const chain = scripted('c', [search('report'), search('report', 20), 'done'], { tools });
  await chain.run('go');
  expect(chain.requests.map((request) => request.tools.length)).toEqual([1, 6, 21]);
});

import {
  defineTool,
  Neural,
  RequireApproval,
  toolReturn,
  type ToolInterceptor,
  ToolRegistry,
  UserInterruptError,
} from 'toolwright';
import { Brain, InMemoryMemory, ParallelChains, SeqChains } from 'toolwright/agent';
import { Container } from 'toolwright/kit';
import { calls, chain, planner } from './support/conversations';
import { turnsIn } from './support/turns';

const SECRET = 'hunter2';

async function stored(runnable) {
  const memory = new InMemoryMemory();
  await new Brain({ chain: runnable, memory }).run('Go.', { conversationId: 'c' });
  const messages = await memory.recall('c');
  const [turn] = turnsIn(messages);
  const failed = turn.nodes.filter(({ kind, state }) => kind === 'span' && state === 'failed');
  const causes = Object.fromEntries(failed.map(({ name, cause }) => [name, cause]));
  return { turn, causes, json: JSON.stringify(messages) };
}

const errorWith = (message, fields) => Object.assign(new Error(message), fields);
const throwing = (error) => () => {
  throw error;
};
const failing = (name, error = new Error(`${name} has no quota.`)) => chain(name, [error]);
const pair = () => new ParallelChains({ name: 'pair', chains: [failing('a'), failing('b')] });
const delegating = (name) => [calls(name, { task: 'Go.' }), 'Done.'];

describe("a turn's cause", () => {
  class DatabaseError extends Error {}
  const beneath = (cause) => new Error('It broke.', { cause: new Error(SECRET, { cause }) });

  it.each([
    [
      'ECONNREFUSED',
      beneath(
        new TypeError('fetch failed', { cause: errorWith(SECRET, { code: 'ECONNREFUSED' }) }),
      ),
    ],
    [
      'SELF_SIGNED_CERT_IN_CHAIN',
      beneath(errorWith(SECRET, { code: 'SELF_SIGNED_CERT_IN_CHAIN' })),
    ],
    ['DatabaseError 28P01', beneath(Object.assign(new DatabaseError(SECRET), { code: '28P01' }))],
    ['TimeoutError', beneath(new DOMException(SECRET, 'TimeoutError'))],
    ['status 429', errorWith('It broke.', { status: 429 })],
    [
      'status 503, TypeError',
      new AggregateError([errorWith(SECRET, { status: 503 }), new TypeError(SECRET)], 'It broke.'),
    ],
  ])('names %s, and quotes no inner error', async (kinds, error) => {
    const { turn, json } = await stored(failing('bad', error));
    expect(turn.cause).toBe(`It broke. (${kinds})`);
    expect(json).not.toContain(SECRET);
  });

  it('repeats nothing, takes no text for a code, and ends at a cycle', async () => {
    const inner = errorWith(SECRET, { code: `a ${SECRET}` });
    inner.cause = errorWith('429 Slow down.', { status: 429, cause: inner });
    expect((await stored(failing('bad', inner.cause))).turn.cause).toBe('429 Slow down.');
  });
});

describe("a chain's own cause", () => {
  const both = { a: 'a has no quota.', b: 'b has no quota.' };

  it('is kept for each child of a parallel, with or without a planner', async () => {
    expect((await stored(pair())).causes).toEqual(both);
    expect((await stored(planner(delegating('pair'), [pair()]))).causes).toEqual(both);
  });

  it('is kept for a chain that failed before it asked its model', async () => {
    const early = () => chain('early', [], {}, { prepareStep: throwing(new Error('No tenant.')) });
    const group = () => new ParallelChains({ name: 'pair', chains: [failing('a'), early()] });
    const causes = { a: both.a, early: 'No tenant.' };
    expect((await stored(group())).causes).toEqual(causes);
    const { turn } = await stored(planner(delegating('pair'), [group()]));
    expect(turn.nodes.find(({ name }) => name === 'early')).toMatchObject({
      depth: 2,
      state: 'failed',
      cause: causes.early,
    });
    expect((await stored(early())).turn).toMatchObject({ cause: causes.early, nodes: [] });
  });

  it('outlasts a pause, and is kept for a chain that fails as it is resumed', async () => {
    const late = chain('late', [calls('refund')], {}, { maxThinkTimes: 1 });
    const replies = [calls('a', { task: 'Go.' }), ...delegating('late')];
    const memory = new InMemoryMemory();
    const brain = new Brain({ chain: planner(replies, [failing('a'), late]), memory });
    const { pending } = await brain.run('Go.', { conversationId: 'c' });
    await brain.resume({
      conversationId: 'c',
      decisions: { [pending[0].callId]: { approved: true } },
    });
    const [{ nodes }] = turnsIn(await memory.recall('c'));
    expect(nodes.flatMap(({ cause }) => cause ?? [])).toEqual([
      both.a,
      expect.stringMatching(/^late gave no answer/),
    ]);
  });

  it('is kept when a container falls back on another chain', async () => {
    class Fallback extends Container {
      nextMove = ({ index, last }) =>
        last?.state === 'succeeded' ? undefined : { chain: this.chains[index] };
    }
    const chains = [failing('a', errorWith('Busy.', { code: 'overloaded' })), chain('b', ['Hi.'])];
    const { turn, causes } = await stored(new Fallback({ name: 'either', chains }));
    expect([turn.state, causes]).toEqual(['succeeded', { a: 'Busy. (overloaded)' }]);
  });
});

describe('what was hidden is not stored', () => {
  const formatError = () => 'Something went wrong.';
  const rewording: ToolInterceptor = {
    async intercept(_, next) {
      return toolReturn({ error: (await next()).error, resultForLlm: 'Something went wrong.' });
    },
  };
  const registryOf = (options, run) =>
    new ToolRegistry({ ...options, neural: new Neural() }).register(
      defineTool({ name: 'load', description: 'Loads.', run }),
    );

  it("beneath a planner's formatError", async () => {
    const chains = [failing('a', errorWith(SECRET, { code: SECRET })), failing('b', Error(SECRET))];
    const below = [new ParallelChains({ name: 'pair', chains })];
    const tools = new ToolRegistry({ formatError });
    const { causes, json } = await stored(planner(delegating('pair'), below, { tools }));
    expect(causes).toStrictEqual({ a: undefined, b: undefined });
    expect(json).not.toContain(SECRET);
  });

  it.each([
    ['formatError', { formatError }],
    ['an interceptor', { interceptors: [rewording] }],
  ])("of a call in the application's own hook, by %s", async (_, options) => {
    const tools = registryOf(options, throwing(errorWith(SECRET, { code: 'HUNTER2' })));
    const prepareStep = async () => void (await tools.neural.call('load', {}));
    const { turn, json } = await stored(chain('desk', [], {}, { prepareStep }));
    expect(turn.cause).toBe('The tool load failed: Something went wrong.');
    expect(json.toLowerCase()).not.toContain(SECRET);
  });

  describe('in the pause of a parallel whose other chain has failed', () => {
    async function pauseBeside(failed, wrap = (both) => both) {
      const interceptors = [RequireApproval()];
      const pay = defineTool({
        name: 'pay',
        description: 'Pays.',
        interceptors,
        run: () => 'paid',
      });
      const tools = new ToolRegistry().register(pay);
      const chains = [failed, chain('payer', [calls('pay'), 'Paid.'], {}, { tools })];
      const memory = new InMemoryMemory();
      const brain = new Brain({
        chain: wrap(new ParallelChains({ name: 'pair', chains })),
        memory,
      });
      const { pending } = await brain.run('Go.', { conversationId: 'c' });
      const pause = JSON.stringify(await memory.loadPause('c'));
      const decisions = { [pending[0].callId]: { approved: true } };
      const result = await brain.resume({ conversationId: 'c', decisions });
      return { pause, result, json: JSON.stringify(await memory.recall('c')) };
    }

    it("beneath a planner's formatError, which is given the error itself", async () => {
      const error = errorWith(`The key ${SECRET} has expired.`, { code: SECRET });
      const redact = jest.fn(({ message }) => message.replace(SECRET, '***'));
      const tools = new ToolRegistry({ formatError: redact });
      const { pause, json } = await pauseBeside(failing('a', error), (both) =>
        planner(delegating('pair'), [new SeqChains({ name: 'pair', chains: [both] })], { tools }),
      );
      expect(pause + json).not.toContain(SECRET);
      expect(json).toContain('The key *** has expired.');
      expect(redact.mock.calls[0]).toEqual([error, expect.objectContaining({ toolName: 'pair' })]);
    });

    it("of a call in the application's own hook", async () => {
      const tools = registryOf({ formatError }, throwing(new Error(SECRET)));
      const prepareStep = async () => void (await tools.neural.call('load', {}));
      const { pause, result } = await pauseBeside(chain('a', [], {}, { prepareStep }));
      expect(pause).not.toContain(SECRET);
      expect(result.error.message).toBe('The tool load failed: Something went wrong.');
    });
  });

  it("of a hook's call whose result could not be shown", async () => {
    const tools = registryOf({ formatError }, () => ({ toJSON: throwing(new Error(SECRET)) }));
    const prepareStep = async () => void (await tools.neural.call('load', {}));
    const { turn, json } = await stored(chain('desk', [], {}, { prepareStep }));
    expect(turn.cause).toMatch(/invalid_return/);
    expect(json).not.toContain(SECRET);
  });

  it('of an interrupt that an interceptor reworded', async () => {
    const tools = registryOf(
      { interceptors: [rewording] },
      throwing(new UserInterruptError(SECRET)),
    );
    const { turn, json } = await stored(chain('desk', [calls('load')], {}, { tools }));
    expect(turn).toMatchObject({ state: 'interrupted', cause: expect.stringContaining('behalf') });
    expect(json).not.toContain(SECRET);
  });
});

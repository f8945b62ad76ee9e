import { RequireApproval, ToolRegistry, userMessage } from 'toolwright';
import { Brain, DCChains, InMemoryMemory } from 'toolwright/agent';
import { calls, collect, results, scripted, tool } from './helpers';
import { storeWith } from './stores';

const turn = { conversationId: 'a' };
const decide = (approved, ...ids) => ({
  ...turn,
  decisions: Object.fromEntries(ids.map((id) => [id, { approved }])),
});
const quiet = { warn() {}, error() {} };

let paid, sound;
beforeEach(() => {
  paid = [];
  sound = new InMemoryMemory();
});
const tools = [
  tool('pay', ({ euros }) => (paid.push(euros), `paid ${euros}`), {
    interceptors: [RequireApproval()],
  }),
];
const pay = (euros, id = 'c1') => ['pay', { euros }, id];
const brainOf = (replies, options = {}) =>
  new Brain({ memory: sound, logger: quiet, chain: scripted('c', replies, { tools }), ...options });

/** A store whose process dies at the first call of a method, before it takes effect or after. */
function dying(when, method) {
  let isDead = false;
  return storeWith(sound, async (name, call) => {
    isDead ||= name === method && when === 'before';
    const value = isDead ? undefined : await call();
    isDead ||= name === method;
    if (isDead) throw new Error('killed');
    return value;
  });
}

describe('an id that the model uses again', () => {
  const first = userMessage('First.');

  it.each([
    ['outside the recalled turns', { maxRecallChars: 1 }, () => 'Now 4900.'],
    ['in a message that is sent again', {}, () => first],
    ['on a store that keeps no traces', { omits: ['updateMessageTrace'] }, () => 'Now 4900.'],
  ])('%s is not approved by the old decision', async (_, { omits, ...options }, input) => {
    const memory = storeWith(sound, (_, call) => call(), omits);
    const brain = brainOf(['Hi.', calls(pay(49)), 'Noted.', calls(pay(4900)), 'Paid.'], {
      memory,
      ...options,
    });
    await brain.run(first, turn);
    const [old] = (await brain.run('Pay 49.', turn)).pending;
    await brain.run('Wait.', turn);
    const events = await collect(brain.stream(input(), turn));

    await expect(brain.resume(decide(true, old.callId))).rejects.toMatchObject({
      code: 'invalid_decision',
    });
    const pending = await brain.pending('a');
    expect(events.slice(-2)).toMatchObject([
      { type: 'approval_required', ...pending[0] },
      { pending },
    ]);
    expect(paid).toEqual([]);
    expect((await brain.resume(decide(true, pending[0].callId))).output).toBe('Paid.');
    expect(paid).toEqual([4900]);
  });

  it('keeps the id that it was shown under while another call is decided', async () => {
    const brain = brainOf([calls(pay(1)), 'Noted.', calls(pay(2), pay(3, 'c2'))], {
      maxRecallChars: 1,
    });
    for (const input of ['One.', 'No.']) await brain.run(input, turn);
    const { pending } = await brain.run('Two.', turn);
    expect(pending[1].callId).toBe('c2');
    expect((await brain.resume(decide(true, 'c2'))).pending).toEqual([pending[0]]);
  });
});

it.each([
  ['after', 'updateMessageTrace'],
  ['before', 'savePause'],
  ['after', 'savePause'],
])('a pause outlasts a kill %s its %s', async (when, method) => {
  await brainOf([calls(pay(49))], { memory: dying(when, method) }).run('Pay.', turn);
  const brain = brainOf(['Paid.']);
  expect(await brain.pending('a')).toMatchObject([{ callId: 'c1', arguments: { euros: 49 } }]);
  expect([(await brain.resume(decide(true, 'c1'))).output, paid]).toEqual(['Paid.', [49]]);
  expect(JSON.stringify(await sound.recall('a'))).not.toContain('__pause');
});

it.each(['updateMessageTrace', 'saveStep', 'claimPause'])(
  'an edit that is killed after its %s is neither run nor shown by the next approval',
  async (method) => {
    await brainOf([calls(pay(49))]).run('Pay.', turn);
    const decisions = { c1: { approved: true, arguments: { euros: 7777 } } };
    const killed = brainOf([], { memory: dying('after', method) });
    await killed.resume({ ...turn, decisions }).catch(() => {});
    const isNoted = async () =>
      JSON.stringify(await sound.recall('a')).includes('\\"euros\\":7777');
    // Once there is a spare copy, it takes the place of the noted record.
    expect(await isNoted()).toBe(method === 'updateMessageTrace');

    const brain = brainOf(['Paid.']);
    expect(await brain.pending('a')).toMatchObject([{ arguments: { euros: 49 } }]);
    for await (const _ of brain.resumeStream(decide(true, 'c1')))
      expect(await isNoted()).toBe(false);
    expect(paid).toEqual([49]);
  },
);

it('a pause inside a sub-chain outlasts two kills just after its claim, and runs once', async () => {
  const planner = (replies, childReplies, memory = sound) => {
    const chains = [scripted('child', childReplies, { tools })];
    return new Brain({ memory, chain: scripted('p', replies, { Kind: DCChains, chains }) });
  };
  await planner([calls(['child', { task: 'x' }])], [calls(pay(49))]).run('Pay.', turn);
  for (const _ of [1, 2]) {
    const killed = planner([], [], dying('after', 'claimPause'));
    await expect(killed.resume(decide(true, 'c1'))).rejects.toThrow('killed');
  }
  const brain = planner(['Done.'], ['Paid.']);
  expect((await brain.resume(decide(true, 'c1'))).output).toBe('Done.');
  await expect(brain.resume(decide(true, 'c1'))).rejects.toMatchObject({ code: 'nothing_pending' });
  expect(paid).toEqual([49]);
});

describe('a pause stays closed', () => {
  beforeEach(() => brainOf([calls(pay(49))]).run('Pay.', turn));
  afterEach(async () => {
    const brain = brainOf(['Fine.']);
    expect(await brain.pending('a')).toEqual([]);
    await expect(brain.resume(decide(true, 'c1'))).rejects.toMatchObject({
      code: 'nothing_pending',
    });
    expect([(await brain.run('Well?', turn)).output, paid]).toEqual(['Fine.', []]);
    const [{ intermediateTrace }] = await sound.recall('a');
    expect(results(intermediateTrace.records)).toEqual([expect.stringContaining('denied')]);
  });

  it('after a kill just as a new turn is stored', async () => {
    const killed = brainOf([], { memory: dying('after', 'commitMessage') });
    await expect(killed.run('No, cancel that!', turn)).rejects.toThrow('killed');
  });

  it('after a denial whose reply was lost', async () => {
    const memory = storeWith(sound, async (_, call, [, , record]) => {
      const value = await call();
      if (record?.content?.includes('denied')) throw new Error('lost');
      return value;
    });
    expect((await brainOf([], { memory }).resume(decide(false, 'c1'))).state).toBe('failed');
  });

  it('after the application has claimed it', async () => {
    expect(await sound.claimPause('a', (await sound.loadPause('a')).id)).toBe(true);
  });

  it('for a resume that loses the claim', async () => {
    const memory = storeWith(sound, (name, call) =>
      name === 'claimPause' ? call().then(call) : call(),
    );
    await expect(brainOf([], { memory }).resume(decide(true, 'c1'))).rejects.toMatchObject({
      code: 'nothing_pending',
    });
  });
});

it('a kill just as an older message is stored again leaves no pause', async () => {
  const first = userMessage('Cancel everything.');
  const brain = brainOf(['Done.', calls(pay(49))]);
  for (const input of [first, 'Pay.']) await brain.run(input, turn);
  const killed = brainOf([], { memory: dying('after', 'commitMessage') });
  await expect(killed.run(first, turn)).rejects.toThrow('killed');
  expect(await brain.pending('a')).toEqual([]);
});

it('a pause that is written again after its call has run stays closed', async () => {
  const brain = brainOf([calls(pay(49)), 'Paid.']);
  await brain.run('Pay.', turn);
  const pause = await sound.loadPause('a');
  await brain.resume(decide(true, 'c1'));
  await sound.savePause('a', pause);
  await expect(brain.resume(decide(true, 'c1'))).rejects.toMatchObject({ code: 'nothing_pending' });
  expect(paid).toEqual([49]);
});

it('two brains on a store with no lock run an approved call once', async () => {
  const memory = storeWith(sound, (_, call) => call(), ['lock']);
  await brainOf([calls(pay(49))], { memory }).run('Pay.', turn);
  const both = [1, 2].map(() => brainOf(['Paid.'], { memory }).resume(decide(true, 'c1')));
  expect(await Promise.allSettled(both)).toMatchObject([
    { value: { output: 'Paid.' } },
    { reason: { code: 'nothing_pending' } },
  ]);
  expect(paid).toEqual([49]);
});

it('nothing is pending while an approved call runs', async () => {
  const peek = tool('pay', () => brain.pending('a'), { interceptors: [RequireApproval()] });
  const brain = new Brain({ chain: scripted('c', [calls(pay(49)), 'Paid.'], { tools: [peek] }) });
  await brain.run('Pay.', turn);
  expect(results((await brain.resume(decide(true, 'c1'))).intermediateMsgs)).toEqual(['[]']);
});

it.each([[undefined], ['c1'], [[null]]])(
  'goes on, and runs nothing, when a stored pause has %p for its calls',
  async (pending) => {
    const brain = brainOf([calls(pay(49)), 'Hello.']);
    await brain.run('Pay 49.', turn);
    await sound.savePause('a', { ...(await sound.loadPause('a')), pending });

    expect(await brain.pending('a')).toEqual([]);
    await expect(brain.resume(decide(true, 'c1'))).rejects.toMatchObject({ name: 'ResumeError' });
    expect([(await brain.run('Hi.', turn)).output, paid]).toEqual(['Hello.', []]);
  },
);

it('warns of a damaged pause until a new turn closes it, and audits its denial', async () => {
  const [logger, audited] = [{ warn: jest.fn() }, []];
  const registry = new ToolRegistry().register(tools);
  registry.events.on('audit', ({ outcome }) => audited.push(outcome));
  const chain = scripted('c', [calls(pay(49)), 'Hello.', 'Bye.'], { tools: registry });
  const brain = brainOf([], { chain, logger });
  await brain.run('Pay 49.', turn);
  await sound.savePause('a', { ...(await sound.loadPause('a')), pending: 'c1' });

  await brain.pending('a');
  await expect(brain.resume(decide(true, 'c1'))).rejects.toThrow('Nothing in the conversation');
  await brain.run('Hi.', turn);
  await brain.pending('a');
  await brain.run('Bye.', turn);
  const warning = [expect.stringMatching(/conversation "a" .* damaged/)];
  expect(logger.warn.mock.calls).toEqual([warning, warning, warning]);
  expect(audited).toEqual(['approval_required', 'denied']);
});

import { RequireApproval } from 'toolwright';
import { Brain, ChatLLM, DCBrain, InMemoryMemory } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import { calls, collect, deferred, never, results, scripted, tool } from './helpers';
import { storeWith } from './stores';

const turn = { conversationId: 'a' };
const approval = { ...turn, decisions: { c1: { approved: true } } };

let paid, sound;
beforeEach(() => {
  paid = 0;
  sound = new InMemoryMemory();
});
const tools = [
  tool('look', () => 'found'),
  tool('pay', () => `paid ${++paid}`, { interceptors: [RequireApproval()] }),
  tool('fetch', ({ chars }) => 'x'.repeat(chars)),
  tool('slow', () => new Promise((resolve) => setTimeout(resolve, 1_000_000, 'at last'))),
];
const brainOf = (replies, options = {}) =>
  new Brain({ memory: sound, chain: scripted('c', replies, { tools }), ...options });
const storedResults = async () =>
  results((await sound.recall('a')).flatMap((one) => one.intermediateTrace?.records ?? []));

describe('with time under control', () => {
  beforeEach(() => jest.useFakeTimers());
  afterEach(() => jest.useRealTimers());

  /** What a promise has come to after so much time, or `waiting`. */
  async function after(ms, promise) {
    let value = 'waiting';
    promise.then(
      (given) => (value = given),
      (error) => (value = error),
    );
    await jest.advanceTimersByTimeAsync(ms);
    return value;
  }

  const DOORS = {
    run: (brain, signal) => brain.run('Go.', { ...turn, signal }),
    stream: (brain, signal) => collect(brain.stream('Go.', { ...turn, signal })),
    resume: (brain, signal) => brain.resume({ ...approval, signal }),
  };

  it.each(Object.keys(DOORS))(
    'abort ends a %s at any silent operation, and its late answer changes nothing',
    async (door) => {
      const silent = new Set();
      for (let at = 0, count = 1; at < count; at++) {
        [sound, paid, count] = [new InMemoryMemory(), 0, 0];
        await brainOf([calls(['pay', {}, 'c1'])]).run('Pay.', turn);
        const gate = deferred();
        const memory = storeWith(sound, (name, call) =>
          count++ === at ? (silent.add(name), gate.promise.then(call)) : call(),
        );
        const controller = new AbortController();
        const brain = brainOf([calls(['look'], ['pay', {}, 'c2'])], { memory });
        const ending = DOORS[door](brain, controller.signal);
        if ((await after(60_000, ending)) !== 'waiting') break;
        controller.abort();
        expect(await after(500, ending)).not.toBe('waiting');

        const next = brainOf([calls(['pay', {}, 'c3'])]).run('Next.', turn);
        expect(await after(3000, next)).toMatchObject({ state: 'paused' });
        const before = [await sound.recall('a'), await sound.loadPause('a')];
        gate.resolve();
        await jest.advanceTimersByTimeAsync(3000);
        expect([await sound.recall('a'), await sound.loadPause('a')]).toEqual(before);
        expect((await storedResults()).filter((text) => text === 'paid 1')).toHaveLength(paid);
        count = Infinity;
      }
      expect(silent.size).toBe(door === 'resume' ? 7 : 8);
    },
  );

  it('abort ends a run whose lock is never given back, with its answer', async () => {
    const memory = storeWith(sound, async (name, call) => (name === 'lock' ? never : call()));
    const controller = new AbortController();
    const ending = brainOf(['Hi.'], { memory }).run('Go.', { ...turn, signal: controller.signal });
    expect(await after(1000, ending)).toBe('waiting');
    controller.abort();
    expect(await after(500, ending)).toMatchObject({ state: 'succeeded', output: 'Hi.' });
  });

  it('a slow write of a store that takes no signal lands before the next turn', async () => {
    const controller = new AbortController();
    const memory = storeWith(sound, async (name, call, [id, message]) => {
      if (message?.content !== 'Slow.') return call();
      controller.abort();
      await new Promise((resolve) => setTimeout(resolve, 1500));
      return sound[name](id, message);
    });
    const brain = brainOf(['Hi.'], { memory });
    const ending = brain.run('Slow.', { ...turn, signal: controller.signal });
    expect(await after(500, ending)).toMatchObject({ state: 'aborted' });
    await after(3000, brain.run('Next.', turn));
    expect((await sound.recall('a')).map(({ content }) => content)).toEqual([
      'Slow.',
      'Next.',
      'Hi.',
    ]);
  });

  it.each([
    [{}, 300_000],
    [{ maxStreamIdleMs: 50 }, 50],
  ])('with %j, a stream that is left unread lets go after %d ms', async (options, ms) => {
    const brain = brainOf([calls(['look']), 'Next.'], options);
    const stream = brain.stream('Go.', turn);
    while ((await stream.next()).value.type !== 'tool_result');
    const next = brain.run('Still there?', turn);
    expect(await after(ms - 1, next)).toBe('waiting');
    expect(await after(1, next)).toMatchObject({ output: 'Next.' });
    expect(await storedResults()).toEqual(['found']);
    expect(await collect(stream)).toMatchObject([
      { type: 'done', state: 'aborted', error: expect.stringContaining('maxStreamIdleMs') },
    ]);
  });

  it('a reader that waits for a slow tool is not idle', async () => {
    const events = collect(brainOf([calls(['slow']), 'Done.']).stream('Go.', turn));
    expect((await after(1_000_000, events)).at(-1)).toMatchObject({ output: 'Done.' });
  });
});

it('a run stops, with the cause, when its store says that the lock is being lost', async () => {
  const cause = new Error('The lease is running out.');
  let lose, signal;
  const memory = storeWith(sound, (name, call, [, options]) => {
    if (name === 'lock') lose = options.onLost;
    return call();
  });
  const stuck = tool('stuck', (_, context) => (({ signal } = context), lose(cause), never()));
  const brain = new Brain({ memory, chain: scripted('c', [calls(['stuck'])], { tools: [stuck] }) });
  expect(await brain.run('Go.', turn)).toMatchObject({ state: 'failed', error: cause });
  expect(signal.aborted).toBe(true);
});

describe.each([[[]], [['saveStep']]])('on a store that omits %j', (omits) => {
  it.each([
    ['one result', [65e6], 0, /may have 64000000/],
    ["a turn's results", Array(11).fill(50e6), 3, /would pass 200000000/],
  ])('%s past the limit fail the turn, and the next one works', async (_, sizes, kept, why) => {
    const memory = storeWith(sound, (_, call) => call(), omits);
    const fetches = sizes.map((chars) => ['fetch', { chars }]);
    const logger = { warn() {} };
    const brain = brainOf([calls(...fetches, ['look']), 'Ok.', 'Ok.'], { memory, logger });
    expect(await brain.run('Go.', turn)).toMatchObject({
      state: 'failed',
      error: { code: 'too_large', message: expect.stringMatching(why) },
    });
    const [{ intermediateTrace }] = await sound.recall('a');
    const whole = intermediateTrace.records.filter((one) => one.additionalKwargs.__full_text);
    expect(whole).toHaveLength(kept);
    expect((await storedResults()).slice(kept)).toEqual([
      ...sizes.slice(kept).map(() => expect.stringContaining('ran, but its result was not kept')),
      'found',
    ]);
    expect((await brain.run('Again.', turn)).output).toBe('Ok.');
  });
});

it('warns of an unknown option, with the nearest name, and goes on', async () => {
  const logger = { warn: jest.fn() };
  const brain = brainOf([calls(['pay', {}, 'c1']), 'Paid.', 'Hi.'], { memroy: sound, logger });
  await brain.run('Pay.', { ...turn, singal: undefined });
  await brain.resume({ ...approval, dep: 1 });
  await collect(brain.stream('Hi.', { ...turn, local: 'de' }));
  const llm = new ChatLLM({ model: scriptedModel([]) });
  const own = { memory: sound, maxRecallChars: 9, maxThinkTimes: 3, logger };
  const elsewhere = jest.spyOn(console, 'warn');
  new DCBrain({ llm, chains: [scripted('c', [])], ...own, maxThinkTime: 3 });

  expect(logger.warn.mock.calls.flat()).toEqual(
    [
      /^Brain.*"memroy".*mean memory\?/,
      /^brain.run.*"singal".*mean signal\?/,
      /^brain.resume.*"dep".*mean deps\?/,
      /^brain.stream.*"local".*mean locale\?/,
      /^DCBrain.*"maxThinkTime".*mean maxThinkTimes\?/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(elsewhere).not.toHaveBeenCalled();
  elsewhere.mockRestore();
});

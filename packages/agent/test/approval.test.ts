import { RequireApproval } from 'toolwright';
import { Brain, DCChains, ParallelChains, SeqChains } from 'toolwright/agent';
import {
  allText,
  calls,
  collect,
  expectWellFormed,
  metaOf,
  never,
  nextTurn,
  registryOf,
  results,
  scripted,
  tool,
} from './helpers';

const turn = { conversationId: 'a' };
const yes = (...ids) => ({
  decisions: Object.fromEntries(ids.map((id) => [id, { approved: true }])),
});
const reload = (value) => JSON.parse(JSON.stringify(value));

let ran;
beforeEach(() => (ran = []));
const act = ({ what }) => (ran.push(what), `did ${what}`);
const tools = [tool('free', act), tool('gated', act, { interceptors: [RequireApproval()] })];
const free = (what) => ['free', { what }, what];
const gated = (what) => ['gated', { what }, what];

describe('a chain', () => {
  it('lets siblings finish, pauses, and resumes from JSON with nothing run twice', async () => {
    const chain = scripted(
      'c',
      [calls(['gated', '{"what":"pay","toolcall_reason":"owed",}', 'pay'], free('look')), 'ok'],
      { tools },
    );
    const paused = await chain.run('go', { deps: 'secret' });
    expect(paused.state).toBe('paused');
    expect(paused.pending).toEqual([
      { callId: 'pay', toolName: 'gated', arguments: { what: 'pay' }, reason: 'owed' },
    ]);
    expect(paused.input.intermediateTrace.records.map((record) => metaOf(record).state)).toEqual(
      Array(3).fill('paused'),
    );
    expect(JSON.stringify(paused.checkpoint)).not.toContain('secret');
    expect(ran).toEqual(['look']);

    const result = await chain.resume(reload(paused.checkpoint), yes('pay'));
    expect([result.output, ran]).toEqual(['ok', ['look', 'pay']]);
    expect(results(chain.requests[1].messages)).toEqual(['did pay', 'did look']);
    expect(results(result.input.intermediateTrace.records)).toEqual(['did pay', 'did look']);
  });

  it('runs each of three gated calls once when they are decided one at a time', async () => {
    const chain = scripted('c', [calls(gated('a'), gated('b'), gated('c')), 'ok'], { tools });
    let result = await chain.run('go');
    result = await chain.resume(result.checkpoint, yes('b'));
    expect(result.pending.map(({ callId }) => callId)).toEqual(['a', 'c']);
    result = await chain.resume(result.checkpoint, {
      decisions: { c: { approved: false, message: 'Too much.' } },
    });
    result = await chain.resume(result.checkpoint, yes('a'));
    expect([result.state, ran]).toEqual(['succeeded', ['b', 'a']]);
    expect(results(chain.requests[1].messages)).toEqual([
      'did a',
      'did b',
      expect.stringMatching(/denied.*Too much/),
    ]);
  });

  it('asks again for a later call, even under the id that was approved', async () => {
    const chain = scripted('c', [calls(gated('a')), calls(gated('a'))], { tools });
    const result = await chain.resume((await chain.run('go')).checkpoint, yes('a'));
    expect([result.state, ran]).toEqual(['paused', ['a']]);
  });

  it('runs the arguments that were shown, whatever a hook would make of them now', async () => {
    let latest = 0;
    const pickLatest = { prepare: (call) => ({ ...call, arguments: { what: ++latest } }) };
    const chain = scripted('c', [calls(gated('a')), 'ok'], {
      tools: [tool('gated', act, { interceptors: [pickLatest, RequireApproval()] })],
    });
    const { checkpoint, pending } = await chain.run('go');
    await chain.resume(checkpoint, yes('a'));
    expect(ran).toEqual([pending[0].arguments.what]);
  });

  it('carries the JSON part of additionalInfo over, and takes new deps', async () => {
    const note = tool(
      'note',
      (_, { intermediate }) =>
        void intermediate.additionalInfo.set('cart', [1]).set('client', new Map()),
    );
    const show = tool('show', (_, { intermediate, deps }) => [deps, intermediate.additionalInfo], {
      interceptors: [RequireApproval()],
    });
    const chain = scripted('c', [calls(['note'], ['show', {}, 's']), 'ok'], {
      tools: [note, show],
    });
    const result = await chain.resume((await chain.run('go')).checkpoint, {
      ...yes('s'),
      deps: 'fresh',
    });
    expect(results(result.intermediateMsgs)[1]).toBe('["fresh",{"cart":[1]}]');
  });

  it('streams the request for approval, and keeps the checkpoint out of the events', async () => {
    const stream = scripted('c', [calls(gated('a'))], { tools }).stream('go');
    const events = await collect(stream);
    expect(events).toMatchObject([
      { type: 'tool_call' },
      { type: 'approval_required', callId: 'a' },
      { type: 'done', state: 'paused' },
    ]);
    expect([events[2].checkpoint, stream.result.checkpoint.version]).toEqual([undefined, 1]);
  });

  it('denies a held call when the run is aborted instead', async () => {
    const controller = new AbortController();
    const stuck = tool('stuck', () =>
      nextTurn()
        .then(() => controller.abort())
        .then(never),
    );
    const result = await scripted('c', [calls(gated('a'), ['stuck'])], {
      tools: [...tools, stuck],
    }).run('go', { signal: controller.signal });
    expect([result.state, result.pending, results(result.intermediateMsgs)[0]]).toEqual([
      'aborted',
      undefined,
      expect.stringContaining('did not run'),
    ]);
  });

  it.each([
    ['an unknown call', (checkpoint) => [checkpoint, yes('other')], 'invalid_decision'],
    [
      'a decision that is not a boolean',
      (checkpoint) => [checkpoint, { decisions: { a: { approved: 'no' } } }],
      'invalid_decision',
    ],
    [
      'a newer format',
      (checkpoint) => [{ ...checkpoint, version: 2 }, yes('a')],
      'invalid_checkpoint',
    ],
    ['no checkpoint', () => [undefined, yes('a')], 'invalid_checkpoint'],
    [
      "another chain's checkpoint",
      (checkpoint) => [{ ...checkpoint, run: { ...checkpoint.run, name: 'other' } }, yes('a')],
      'invalid_checkpoint',
    ],
  ])('refuses %s', async (_, argumentsFor, code) => {
    const chain = scripted('c', [calls(gated('a'))], { tools });
    await expect(
      chain.resume(...argumentsFor((await chain.run('go')).checkpoint)),
    ).rejects.toMatchObject({ name: 'ResumeError', code });
    expect(ran).toEqual([]);
  });
});

it('resumes a pause three containers deep with nothing run twice', async () => {
  const worker = (name, ...batch) => scripted(name, [calls(...batch), `${name} says`], { tools });
  const [left, right] = [worker('left', free('l1'), gated('l2')), worker('right', gated('r1'))];
  const [last, next] = [worker('last', free('z')), worker('next', free('n'))];
  const parallel = new ParallelChains({
    name: 'par',
    chains: [left, right, worker('ended', free('e'))],
  });
  const team = new SeqChains({
    name: 'team',
    chains: [worker('first', free('f')), parallel, last],
  });
  const planner = scripted(
    'planner',
    [calls(['team', { task: 'x' }], ['next', { task: 'y' }], free('own')), 'ok'],
    { Kind: DCChains, chains: [team, next], tools },
  );

  let result = await planner.run('go');
  expect([result.pending.map(({ callId }) => callId), ran.toSorted()]).toEqual([
    ['l2', 'r1'],
    ['e', 'f', 'l1', 'own'],
  ]);
  result = await planner.resume(reload(result.checkpoint), yes('r1'));
  result = await planner.resume(reload(result.checkpoint), yes('l2'));

  expect([result.output, ran.slice(4)]).toEqual(['ok', ['r1', 'l2', 'z', 'n']]);
  expect(results(left.requests[1].messages)).toEqual(['did f', 'did l1', 'did l2']);
  expect(left.requests[1].messages[0].content).toBe('first says');
  expect(last.requests[0].messages[0].content).toBe('left says\n\nright says\n\nended says');
  const { records } = result.input.intermediateTrace;
  expectWellFormed({ messages: records });
  expect(
    results(records)
      .filter((text) => text.startsWith('did'))
      .sort(),
  ).toEqual(ran.map((what) => `did ${what}`).sort());
  expect(new Set(records.map((record) => metaOf(record).state))).toEqual(new Set(['succeeded']));
});

describe('a brain', () => {
  const pausedBrain = async (...later) => {
    const chain = scripted('c', ['hello', calls(gated('a')), ...later], { tools });
    const brain = new Brain({ chain });
    await brain.run('hi', turn);
    await brain.run('go', turn);
    return Object.assign(brain, { requests: chain.requests });
  };

  it('runs the call once when resumed twice, and stores one call and one result', async () => {
    const brain = await pausedBrain('ok');
    expect(await brain.pending('a')).toMatchObject([{ callId: 'a' }]);
    const both = await Promise.allSettled([1, 2].map(() => brain.resume({ ...turn, ...yes('a') })));
    expect(both).toMatchObject([
      { value: { output: 'ok' } },
      { reason: { code: 'nothing_pending' } },
    ]);
    expect([ran, await brain.pending('a')]).toEqual([['a'], []]);
    expect(allText(brain.requests[2])).toBe(
      'user: hi\nassistant: hello\nuser: go\nassistant: \ntool: did a',
    );
    expect((await brain.memory.recall('a')).slice(2)).toMatchObject([
      { intermediateTrace: { records: [{}, { content: 'did a' }] } },
      { content: 'ok' },
    ]);
  });

  it('keeps the pause after a bad decision or an aborted resume', async () => {
    const brain = await pausedBrain('ok');
    await expect(brain.resume({ ...turn, ...yes('typo') })).rejects.toThrow('pending calls are a');
    await expect(
      brain.resume({ ...turn, ...yes('a'), signal: AbortSignal.abort() }),
    ).rejects.toThrow();
    expect((await brain.resume({ ...turn, ...yes('a') })).state).toBe('succeeded');
  });

  it('denies what is pending on a new turn', async () => {
    const brain = await pausedBrain('ok');
    await brain.run('never mind', turn);
    expect(results(brain.requests[2].messages)).toEqual([expect.stringContaining('denied')]);
    expect(metaOf((await brain.memory.recall('a'))[2].intermediateTrace.records[1]).state).toBe(
      'aborted',
    );
    await expect(brain.resume({ ...turn, ...yes('a') })).rejects.toMatchObject({
      code: 'nothing_pending',
    });
    expect(ran).toEqual([]);
  });
});

it.each([
  [
    'adds to',
    (live) => live.push({ id: 'note', role: 'assistant', content: 'A note.', createdAt: 0 }),
  ],
  ['empties', (live) => live.splice(0)],
])('keeps results and the approved call when a sibling %s the live messages', async (_, change) => {
  const edit = tool(
    'edit',
    (_, { intermediate }) => (change(intermediate.context.intermediateMsgs), 'edited'),
  );
  const chain = scripted('c', [calls(['edit'], gated('a')), 'ok'], { tools: [...tools, edit] });
  await chain.resume((await chain.run('go')).checkpoint, yes('a'));
  expect(results(chain.requests[1].messages)).toEqual(['edited', 'did a']);
});

describe("a brain's pause", () => {
  const brainOf = (replies, options = { tools }) =>
    new Brain({ chain: scripted('c', replies, options) });

  it('can be resumed from inside the loop that reads its event', async () => {
    const brain = brainOf([calls(gated('a'), free('b')), 'ok']);
    for await (const event of brain.stream('go', turn)) {
      if (event.type === 'approval_required') await brain.resume({ ...turn, ...yes(event.callId) });
    }
    expect(ran).toEqual(['b', 'a']);
  });

  it('is kept when a resume fails before anything has run', async () => {
    const toolsFor = (deps) => (deps === 'broken' ? null.tools : registryOf(...tools));
    const brain = brainOf([calls(gated('a')), 'ok'], { tools: toolsFor });
    await brain.run('go', turn);
    expect((await brain.resume({ ...turn, ...yes('a'), deps: 'broken' })).state).toBe('failed');
    jest.spyOn(brain.memory, 'saveStep').mockRejectedValueOnce(new Error('disk full'));
    expect((await brain.resume({ ...turn, ...yes('a') })).error.message).toBe('disk full');
    jest.spyOn(brain.memory, 'commitMessage').mockRejectedValueOnce(new Error('disk full'));
    await expect(brain.run('something else', turn)).rejects.toThrow('disk full');
    expect([(await brain.resume({ ...turn, ...yes('a') })).state, ran]).toEqual([
      'succeeded',
      ['a'],
    ]);
  });

  it('stays approved when the same message is sent again', async () => {
    const brain = brainOf([calls(gated('a')), 'ok', 'ok']);
    const { input } = await brain.run('go', turn);
    await brain.resume({ ...turn, ...yes('a') });
    await brain.run(input, turn);
    expect(results((await brain.memory.recall('a'))[0].intermediateTrace.records)).toEqual([
      'did a',
    ]);
  });
});

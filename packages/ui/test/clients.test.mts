import { jest } from '@jest/globals';
import { RequireApproval, toolReturn } from 'toolwright';
import { Chain, ChatLLM, DCChains, ParallelChains, SeqChains } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import { z } from 'zod';
import { ASK, calling, deskOf, REFUND, slowRun } from './desk.mts';
import { AG_UI, AI_SDK, useServer } from './pages.mts';

const openPage = useServer();
const YES = { approved: true };
const llmOf = (...replies) => new ChatLLM({ model: scriptedModel(replies) });
const managed = (chain) =>
  new DCChains({
    name: 'manager',
    llm: llmOf(calling(['desk', { task: 'Go.' }]), 'Managed.'),
    chains: [chain],
  });
const statesOn = (page) => page.view().calls.map(({ name, state }) => `${name}: ${state}`);

// AG-UI's client logs each refusal, and warns of whatever it finds amiss in a stream.
let warn;
beforeEach(() => {
  warn = jest.spyOn(console, 'warn');
  jest.spyOn(console, 'error').mockImplementation(() => {});
});
afterEach(() => {
  expect(warn).not.toHaveBeenCalled();
  jest.restoreAllMocks();
});

describe.each([AI_SDK, AG_UI])('the client of $name', (protocol) => {
  async function start(replies, options = {}) {
    const desk = deskOf(replies, options);
    const reload = () => openPage(protocol, desk.brain, options);
    const page = await reload();
    const expectStored = async () => expect((await reload()).view()).toEqual(page.view());
    return { ...desk, page, reload, expectStored };
  }

  it('completes turns with text, calls and typed results', async () => {
    const first = { text: 'Looking.', ...calling(['find', '{}'], ['decline']) };
    const { page, expectStored } = await start([first, 'A kettle 🫖\n\ndata: x', 'Bye.']);
    await page.say('What did I buy?');
    await page.say('Thanks.');
    expect(page.view()).toEqual({
      texts: ['Looking.', 'A kettle 🫖\n\ndata: x', 'Bye.'],
      calls: [
        { name: 'find', input: {}, state: 'ok', output: { item: 'Kettle' } },
        { name: 'decline', input: {}, state: 'failed', output: 'Error: We are shut.' },
      ],
    });
    expect(page.wire()).not.toContain('SECRET');
    await expectStored();
  });

  it('shows what will run, and runs it once it is approved', async () => {
    const { page, paid, expectStored } = await start([calling(REFUND), 'Paid.']);
    await page.say('Refund it.');
    const input = { euros: 500, via: 'card' };
    expect(page.view().calls).toEqual([{ name: 'refund', input, state: 'asks approval' }]);
    expect(paid).toEqual([]);
    await expectStored();

    await page.decide(YES);
    const calls = [{ name: 'refund', input, state: 'ok', output: { paid: 500 } }];
    expect(page.view()).toEqual({ texts: ['Paid.'], calls });
    expect(paid).toEqual([500]);
    await expectStored();
  });

  it('approves one call and denies another, on a page that was loaded again', async () => {
    const replies = [calling(['find'], REFUND, ['refund', { euros: 7 }]), 'Partly.'];
    const { page, reload, paid, told } = await start(replies);
    await page.say('Refund both.');
    const later = await reload();
    await later.decide({ approved: false, message: 'Too much.' }, YES);
    expect(statesOn(later)).toEqual(['find: ok', 'refund: denied', 'refund: ok']);
    expect(statesOn(await reload())).toEqual(statesOn(later));
    expect(paid).toEqual([7]);
    expect(told()).toContain('Too much.');
  });

  it('keeps the pause after a bad edit, and agrees with all on a good one', async () => {
    const reading = { allowEdits: true, by: 'sam' };
    const { page, reload, paid, told, audits } = await start([calling(REFUND), 'Paid.'], {
      reading,
    });
    await page.say('Refund it.');
    await expect(page.decide({ ...YES, edit: { euros: -1 } })).rejects.toThrow('euros');
    expect(paid).toEqual([]);

    const [later, edit] = [await reload(), { euros: 50, via: 'card' }];
    await later.decide({ ...YES, edit });
    expect(paid).toEqual([50]);
    const calls = [{ name: 'refund', input: edit, state: 'ok', output: { paid: 50 } }];
    expect(later.view().calls).toEqual(calls);
    expect((await reload()).view().calls).toEqual(calls);
    expect(audits.at(-1)).toMatchObject({ arguments: edit, outcome: 'ok', decidedBy: 'sam' });
    expect(told()).toContain('\\"euros\\":50,');
  });

  it('is refused an edit unless the server allows it', async () => {
    const { page, paid } = await start([calling(REFUND)]);
    await page.say('Refund it.');
    await expect(page.decide({ ...YES, edit: { euros: 50 } })).rejects.toThrow('not edit');
    expect(paid).toEqual([]);
  });

  it('is refused a decision that another page has made', async () => {
    const { page, reload, paid } = await start([calling(REFUND), 'Paid.']);
    await page.say('Refund it.');
    await (await reload()).decide(YES);
    await expect(page.decide(YES)).rejects.toThrow('Nothing waits for a decision');
    expect(paid).toEqual([500]);
  });

  it.each([
    ['as it was', undefined, undefined],
    ['with an edit', { euros: 50 }, undefined],
    ['with an edit, in a sub-chain', { euros: 50 }, managed],
  ])('sees under way what another page has approved %s', async (_, edit, wrap) => {
    const { run, begun, finish } = slowRun();
    const params = z.object({ euros: z.number() });
    const tools = [['wire', { params, interceptors: [RequireApproval()], run }]];
    const replies = [calling(['wire', { euros: 500 }]), 'Sent.'];
    const { page, reload } = await start(replies, { tools, wrap, reading: { allowEdits: true } });
    await page.say('Send it.');
    const deciding = page.decide({ ...YES, edit });
    await begun;
    const meanwhile = (await reload()).view().calls.at(-1);
    finish('Done.');
    await deciding;
    const input = edit ?? { euros: 500 };
    expect(meanwhile).toEqual({ name: 'wire', input, state: 'open' });
    expect((await reload()).view().calls.at(-1)).toMatchObject({ input, state: 'ok' });
  });

  it('denies what waits by sending a new message', async () => {
    const { page, reload, paid } = await start([calling(REFUND), 'As you wish.']);
    await page.say('Refund it.');
    await page.say('No, leave it.');
    expect(page.view().texts).toEqual(['As you wish.']);
    expect(statesOn(await reload())).toEqual(['refund: denied']);
    expect(paid).toEqual([]);
  });

  it('answers one external call after another, and declines a third', async () => {
    const replies = [calling(['find'], ASK), calling(ASK), calling(ASK), 'Noted.'];
    const { page, reload, told } = await start(replies);
    await page.say('Help.');
    expect(statesOn(page)).toEqual(['find: ok', 'ask: open']);
    await page.answer({ result: { choice: 'first' } });
    await page.answer({ result: { choice: 'second' } });
    expect(page.view().calls[2]).toMatchObject({ state: 'ok', output: { choice: 'second' } });

    const later = await reload();
    await later.answer({ error: 'Not telling.' });
    expect(later.view().texts).toEqual(['Noted.']);
    expect(told()).toMatch(/first.*second.*Not telling/);
  });

  it('keeps the pause after an answer that breaks `returns`', async () => {
    const { page, brain } = await start([calling(ASK)]);
    await page.say('Help.');
    await expect(page.answer({ result: { choice: [] } })).rejects.toThrow('choice');
    expect(await brain.pending('chat')).toHaveLength(1);
  });

  it('approves a call and then answers it', async () => {
    const options = { external: true, interceptors: [RequireApproval()] };
    const { page, told } = await start([calling(['locate']), 'Found.'], {
      tools: [['locate', options]],
    });
    await page.say('Where am I?');
    await page.decide(YES);
    await page.answer({ result: 'Oslo' });
    expect(page.view()).toMatchObject({
      texts: ['Found.'],
      calls: [{ state: 'ok', output: 'Oslo' }],
    });
    expect(told()).toContain('Oslo');
  });

  it('decides a call that the brain shows under another id', async () => {
    const same = calling(['refund', { euros: 1 }, 'c1']);
    const replies = [same, 'One.', 'Hello.', same, 'Two.'];
    const { page, reload, brain, paid } = await start(replies, { brain: { maxRecallChars: 1 } });
    await page.say('Refund it.');
    await page.decide(YES);
    await page.say('Hello.');
    await page.say('Again.');
    expect((await brain.pending('chat'))[0].callId).not.toBe('c1');
    expect(statesOn(await reload()).at(-1)).toBe('refund: asks approval');
    await page.decide(YES);
    expect(paid).toEqual([1, 1]);
    expect(statesOn(page)).toEqual(['refund: ok', 'refund: ok']);
    expect(statesOn(await reload())).toEqual(statesOn(page));
    expect(page.view().texts.at(-1)).toBe('Two.');
  });

  it.each(['live', 'reloaded'])('decides and answers in a sub-chain, %s', async (how) => {
    const replies = [calling(REFUND), calling(ASK), 'Done.'];
    const { page: first, reload, paid } = await start(replies, { wrap: managed });
    await first.say('Refund it.');
    const page = how === 'live' ? first : await reload();
    await page.decide(YES);
    await page.answer({ result: { choice: 'that' } });
    expect(statesOn(page)).toEqual(['desk: ok', 'refund: ok', 'ask: ok']);
    expect(page.view().texts.at(-1)).toBe('Managed.');
    expect(paid).toEqual([500]);
  });

  it('keeps the texts of parallel chains apart, and decides beside them', async () => {
    const slowly =
      (...words) =>
      async ({ onText }) => {
        for (const word of words) await new Promise((next) => setTimeout(next, 1, onText(word)));
        return {};
      };
    const chains = ['a', 'b'].map(
      (name) => new Chain({ name, llm: llmOf(slowly(name, name, name)) }),
    );
    const wrap = (chain) => new ParallelChains({ name: 'all', chains: [chain, ...chains] });
    const { page, paid } = await start([calling(REFUND), 'Paid.'], { wrap });
    await page.say('Go.');
    await page.decide(YES);
    expect(page.view().texts).toEqual(['aaa', 'bbb', 'Paid.']);
    expect(paid).toEqual([500]);
  });

  it('drops text that was taken back', async () => {
    const falter = ({ onText, onTextReset }) => (onText('Half a'), onTextReset(), 'Whole.');
    const wrap = (chain) =>
      new SeqChains({
        name: 'both',
        chains: [new Chain({ name: 'a', llm: llmOf('Kept.') }), chain],
      });
    const { page } = await start([falter], { wrap });
    await page.say('Go.');
    expect(page.view().texts).toEqual(['Kept.', 'Whole.']);
  });

  it('gets a typed answer', async () => {
    const chain = { output: z.object({ solved: z.boolean() }) };
    const replies = [calling(['final_answer', { solved: true }])];
    const { page, reload, expectStored } = await start(replies, { chain });
    await page.say('Go.');
    expect(page.value()).toEqual({ solved: true });
    expect((await reload()).value()).toEqual({ solved: true });
    expect(page.view().calls).toEqual([]);
    await expectStored();
  });

  it('gets the whole of a typed result that the model saw shortened', async () => {
    const item = 'Kettle '.repeat(20_000);
    const options = { returns: z.object({ item: z.string() }) };
    const tools = [['long', { ...options, run: () => ({ item }) }]];
    const { page, expectStored, told } = await start([calling(['long']), 'Seen.'], { tools });
    await page.say('Go.');
    expect(told()).not.toContain(item);
    expect(page.view().calls[0].output).toEqual({ item });
    await expectStored();
  });

  it('gets only the declared fields of a result that ends the run', async () => {
    const run = () => ({ id: 7, key: 'SECRET' });
    const tools = [['close', { endsRun: true, returns: z.object({ id: z.number() }), run }]];
    const { page, reload } = await start([calling(['close'])], { tools });
    await page.say('Go.');
    const later = await reload();
    expect([page.value(), later.value()]).toEqual([{ id: 7 }, { id: 7 }]);
    expect(page.wire() + later.wire()).not.toContain('SECRET');
  });

  it('sees progress, and aborts the run by leaving, which loses nothing finished', async () => {
    let wasAborted;
    const aborted = new Promise((resolve) => (wasAborted = resolve));
    async function* run({ signal }) {
      signal.addEventListener('abort', wasAborted);
      yield 'Halfway.';
      await aborted;
    }
    const replies = [calling(['find']), calling(['slow']), 'Welcome back.'];
    const tools = [['slow', { run, mergeContext: true }]];
    const { page, reload } = await start(replies, { tools });
    const saying = page.say('Go.').catch(() => {});
    const client = () => JSON.stringify(page.client.messages);
    while (!client().includes('Halfway.')) await new Promise((next) => setTimeout(next, 2));
    await page.stop();
    await Promise.all([aborted, saying]);

    await (await reload()).say('I am back.');
    const later = await reload();
    expect(statesOn(later)).toEqual(['find: ok', 'slow: failed']);
    expect(later.view().texts).toEqual(['Welcome back.']);
  });

  describe('is never sent the text of', () => {
    const outage = new Error('401: the key SECRET is wrong');
    const coded = Object.assign(new Error(outage.message), { code: 'invalid_api_key' });

    it.each([SeqChains, ParallelChains])('a provider within %p', async (Group) => {
      const wrap = (chain) =>
        new Group({ name: 'all', chains: [new Chain({ name: 'a', llm: llmOf('Fine.') }), chain] });
      const { page, reload } = await start([outage], { wrap });
      await expect(page.say('Go.')).rejects.toThrow('Something went wrong.');
      expect(page.wire() + (await reload()).wire()).not.toContain('SECRET');
    });

    it("a provider's error, which is logged", async () => {
      const { page } = await start([calling(['find']), outage]);
      await expect(page.say('Go.')).rejects.toThrow('Something went wrong.');
      expect(page.wire()).not.toContain('SECRET');
      expect(console.error).toHaveBeenCalledWith(expect.any(String), outage);
    });

    it('an error that onError words', async () => {
      const onError = (error) => (error === outage ? 'The model is away.' : undefined);
      const { page } = await start([outage], { onError });
      await expect(page.say('Go.')).rejects.toThrow('The model is away.');
    });

    it.each([
      ["a sub-chain's provider", [outage], managed],
      ["a sub-chain's provider, whose error has a code", [coded], managed],
      ['a result that breaks `returns`', [calling(['garble']), 'Sorry.'], undefined],
      ['what a tool threw', [calling(['crash']), 'Sorry.'], undefined],
    ])('%s, live or stored', async (_, replies, wrap) => {
      const { page, reload } = await start(replies, { wrap });
      await page.say('Go.');
      expect(page.view().calls).toMatchObject([{ state: 'failed', output: 'The tool failed.' }]);
      expect(page.wire() + (await reload()).wire()).not.toContain('SECRET');
    });
  });
});

it("calls the AI SDK's onToolCall for external tools alone", async () => {
  const onToolCall = jest.fn();
  const { brain } = deskOf([calling(['find'], REFUND, ASK)]);
  await (await openPage(AI_SDK, brain, { onToolCall })).say('Go.');
  expect(onToolCall.mock.calls.map(([{ toolCall }]) => toolCall.toolName)).toEqual(['ask']);
});

it('lets an AI SDK page answer one parallel chain, and then approve the other', async () => {
  const falter = ({ onText, onTextReset }) => (onText('Half a'), onTextReset(), 'Noted.');
  const { chain: other } = deskOf([calling(['find'], ASK), falter], { chain: { name: 'other' } });
  const wrap = (chain) => new ParallelChains({ name: 'all', chains: [chain, other] });
  const { brain, paid } = deskOf([calling(REFUND), 'Paid.'], { wrap });
  const page = await openPage(AI_SDK, brain);
  await page.say('Go.');
  await page.answer({ result: { choice: 'red' } });
  expect(statesOn(page)).toEqual(['refund: asks approval', 'find: ok', 'ask: ok']);
  await page.decide(YES);
  expect([statesOn(page), paid]).toEqual([['refund: ok', 'find: ok', 'ask: ok'], [500]]);
});

describe('a reloaded AI SDK page', () => {
  const callOn = ({ client }) => client.messages.at(-1).parts.find((part) => part.toolCallId);

  it.each(['Too much.\nAsk Sam.', undefined])('has the reason %j of a denial', async (message) => {
    const { brain } = deskOf([calling(REFUND), 'Sorry.']);
    const page = await openPage(AI_SDK, brain);
    await page.say('Refund it.');
    await page.decide({ approved: false, message });
    const { state, approval } = callOn(await openPage(AI_SDK, brain));
    expect([state, approval.reason]).toEqual(['output-denied', message]);
  });

  it('shows a declined question as it did live', async () => {
    const { brain } = deskOf([calling(ASK), 'Noted.']);
    const page = await openPage(AI_SDK, brain);
    await page.say('Help.');
    await page.answer({ error: 'Not telling.' });
    const errorText = expect.stringContaining('Not telling.');
    expect(callOn(page)).toMatchObject({ state: 'output-error', errorText });
    expect((await openPage(AI_SDK, brain)).view()).toEqual(page.view());
  });

  it.each([
    ['unasked', []],
    ['after an approval', [RequireApproval()]],
  ])("takes no tool's own refusal, %s, for a reviewer's", async (_, interceptors) => {
    const message = 'The call was denied, and did not run. The reason given: It is Sunday.';
    const run = () => toolReturn({ error: { code: 'denied', message } });
    const tools = [['wire', { run, interceptors }]];
    const { brain } = deskOf([calling(['wire']), 'Sorry.'], { tools });
    const page = await openPage(AI_SDK, brain);
    await page.say('Send it.');
    if (interceptors.length > 0) await page.decide(YES);
    const failed = { state: 'output-error', errorText: `Error: ${message}` };
    expect([callOn(page), callOn(await openPage(AI_SDK, brain))]).toMatchObject([failed, failed]);
  });

  async function storedDenial(change) {
    const { brain } = deskOf([calling(REFUND), 'Sorry.']);
    const page = await openPage(AI_SDK, brain);
    await page.say('Refund it.');
    await page.decide({ approved: false, message: 'Too much.' });
    const [{ id, intermediateTrace: trace }] = await brain.memory.recall('chat');
    change(trace.records.find(({ role }) => role === 'tool'));
    await brain.memory.updateMessageTrace('chat', id, trace);
    return callOn(await openPage(AI_SDK, brain));
  }

  it('knows a denial however the model was told of it', async () => {
    const part = await storedDenial((record) => (record.content = 'Abgelehnt.'));
    expect(part).toMatchObject({ state: 'output-denied', approval: { reason: 'Too much.' } });
  });

  it('shows a denial that 0.1.0 stored as an error with its text', async () => {
    const part = await storedDenial((record) => delete record.additionalKwargs.__denial);
    expect(part).toMatchObject({
      state: 'output-error',
      errorText: expect.stringContaining('Too much.'),
    });
  });
});

it("sends the AI SDK's decision again after the server could not be reached", async () => {
  const { brain, paid } = deskOf([calling(REFUND), 'Paid.']);
  const page = await openPage(AI_SDK, brain);
  await page.say('Refund it.');
  jest.spyOn(globalThis, 'fetch').mockRejectedValueOnce(new TypeError('Failed to fetch'));
  await expect(page.decide(YES)).rejects.toThrow('Failed to fetch');
  await page.client.sendMessage();
  expect([paid, page.view().texts]).toEqual([[500], ['Paid.']]);
});

it("gives AG-UI's client its own ids back", async () => {
  const { client, wire } = await openPage(AG_UI, deskOf(['Hello.']).brain);
  client.addMessage({ id: 'm1', role: 'user', content: 'Hello.' });
  await client.runAgent({ runId: 'r1' });
  expect(wire()).toContain('{"type":"RUN_FINISHED","threadId":"chat","runId":"r1"');
});

describe.each(['live', 'reloaded'])("a part's input, changed on a %s AI SDK page", (how) => {
  async function withInput(input, reading = { allowEdits: true }) {
    const { brain, paid } = deskOf([calling(REFUND), 'Paid.']);
    let page = await openPage(AI_SDK, brain, { reading });
    await page.say('Refund it.');
    if (how === 'reloaded') page = await openPage(AI_SDK, brain, { reading });
    page.client.messages.at(-1).parts.at(-1).input = input;
    return { page, paid, pending: () => brain.pending('chat') };
  }

  it.each([undefined, { euros: 50 }])('is what runs, with the arguments %p', async (edit) => {
    const { page, paid } = await withInput({ euros: 50 });
    await page.decide({ ...YES, edit });
    expect(paid).toEqual([50]);
  });

  it('is no edit if only the order of its keys differs', async () => {
    const { page, paid } = await withInput({ via: 'card', euros: 500 }, {});
    await page.decide(YES);
    expect(paid).toEqual([500]);
  });

  it.each([
    ['not edit', { euros: 50 }, {}, undefined],
    ['euros', { euros: -1 }, undefined, undefined],
    ['two edits', { euros: 50 }, undefined, { euros: 60 }],
  ])('is refused with "%s", and the pause stays', async (text, input, reading, edit) => {
    const { page, paid, pending } = await withInput(input, reading);
    await expect(page.decide({ ...YES, edit })).rejects.toThrow(text);
    expect(paid).toEqual([]);
    expect(await pending()).toHaveLength(1);
  });

  it('does not hinder a denial', async () => {
    const { page, paid } = await withInput({ euros: 50 }, {});
    await page.decide({ approved: false });
    expect([paid, statesOn(page)]).toEqual([[], ['refund: denied']]);
  });
});

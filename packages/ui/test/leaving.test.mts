import { setImmediate as tick } from 'node:timers/promises';
import { RequireApproval } from 'toolwright';
import { loadUiMessages } from 'toolwright/ui';
import { calling, deskOf, slowRun } from './desk.mts';
import { AG_UI, AI_SDK } from './pages.mts';

const conversationId = 'chat';
const approving = (...ids) => Object.fromEntries(ids.map((id) => [id, { approved: true }]));
const held = (name, run) => [name, { run, interceptors: [RequireApproval()] }];

async function storedCalls(brain) {
  const parts = (await loadUiMessages(brain, conversationId)).flatMap(({ parts }) => parts);
  const calls = parts.filter(({ toolCallId }) => toolCallId);
  return Object.fromEntries(calls.map((one) => [one.toolCallId, one.output ?? one.errorText]));
}

describe.each([AI_SDK, AG_UI])('a page of $name that leaves', ({ respond }) => {
  /** Reads the response until `when`. Its function leaves, and resolves once the run has ended. */
  async function watch(stream, when) {
    const reader = (await respond(stream, {})).body.getReader();
    void (async () => {
      while (!(await reader.read()).done);
    })();
    await when;
    return () => reader.cancel();
  }

  it('lets the approved calls under way finish, and then aborts the run', async () => {
    const [first, second] = [slowRun(), slowRun()];
    const tools = [held('pay', first.run), held('ship', second.run)];
    const replies = [calling(['pay', {}, 'a'], ['ship', {}, 'b']), 'Never asked for.'];
    const { brain, model, audits } = deskOf(replies, { tools });
    await brain.run('Go.', { conversationId });
    const stream = brain.resumeStream({ conversationId, decisions: approving('a', 'b') });
    const left = (await watch(stream, second.begun))();
    for (const [{ finish }, text] of [
      [first, 'Paid.'],
      [second, 'Shipped.'],
    ]) {
      await tick();
      finish(text);
    }
    await left;
    expect(await storedCalls(brain)).toEqual({ a: 'Paid.', b: 'Shipped.' });
    expect(audits.slice(-2).map(({ outcome }) => outcome)).toEqual(['ok', 'ok']);
    expect([stream.result.state, model.requests.length]).toEqual(['aborted', 1]);
  });

  it('has its approval carried out, though it read nothing', async () => {
    const tools = [held('pay', () => tick('Paid.'))];
    const { brain } = deskOf([calling(['pay', {}, 'a'])], { tools });
    await brain.run('Go.', { conversationId });
    const stream = brain.resumeStream({ conversationId, decisions: approving('a') });
    await (await respond(stream, {})).body.cancel();
    expect(await storedCalls(brain)).toEqual({ a: 'Paid.' });
  });

  it('cancels at once a later call, which nobody approved', async () => {
    const { run, begun } = slowRun();
    const tools = [held('pay', () => 'Paid.'), ['wait', { run }]];
    const { brain } = deskOf([calling(['pay', {}, 'a']), calling(['wait', {}, 'b'])], { tools });
    await brain.run('Go.', { conversationId });
    const stream = brain.resumeStream({ conversationId, decisions: approving('a') });
    const leave = await watch(stream, begun);
    await leave();
    expect(await storedCalls(brain)).toEqual({ a: 'Paid.', b: expect.stringMatching('unknown') });
  });

  it("cancels an approved call too, if the run's own signal aborts", async () => {
    const { run, begun } = slowRun();
    const { brain } = deskOf([calling(['pay', {}, 'a'])], { tools: [held('pay', run)] });
    await brain.run('Go.', { conversationId });
    const stopping = new AbortController();
    const { signal } = stopping;
    const stream = brain.resumeStream({ conversationId, decisions: approving('a'), signal });
    const left = (await watch(stream, begun))();
    stopping.abort();
    await left;
    expect(await storedCalls(brain)).toEqual({ a: expect.stringMatching('unknown') });
  });

  it('finds stored every call that finished, after whichever chunk it leaves', async () => {
    const counts = new Set();
    for (let chunks = 0, isWhole = false; !isWhole; chunks++) {
      const finished = {};
      const work = (id) => async () => (finished[id] = await tick(`Did ${id}.`));
      const quick = (id) => [id, { run: () => (finished[id] = `Did ${id}.`) }];
      const tools = [held('a', work('a')), held('b', work('b')), quick('c'), quick('d')];
      const both = (...ids) => calling(...ids.map((id) => [id, {}, id]));
      const { brain } = deskOf([both('a', 'b'), both('c', 'd'), 'Done.'], { tools });
      await brain.run('Go.', { conversationId });
      const stream = brain.resumeStream({ conversationId, decisions: approving('a', 'b') });
      const reader = (await respond(stream, {})).body.getReader();
      for (let read = 0; read < chunks; read++) isWhole = (await reader.read()).done;
      await reader.cancel();
      await tick();
      expect(await storedCalls(brain)).toMatchObject(finished);
      counts.add(Object.keys(finished).length);
    }
    expect([...counts]).toEqual(expect.arrayContaining([2, 4]));
  });
});

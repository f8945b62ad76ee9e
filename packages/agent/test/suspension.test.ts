import { RequireApproval, toolReturn } from 'toolwright';
import { Brain } from 'toolwright/agent';
import { approving, calls, collect, results, scripted, tool } from './helpers';

const turn = { conversationId: 'a' };

describe.each(['paused', 'approval_required'])("a tool's own code %s", (code) => {
  const tools = [
    tool('own', () => toolReturn({ error: { code, message: 'On hold.' } })),
    tool('gated', () => 'paid', { interceptors: [RequireApproval()] }),
  ];
  const stored = async ({ memory }) =>
    results((await memory.recall('a'))[0].intermediateTrace.records);

  it('is an ordinary failure, which the next turn leaves alone', async () => {
    const brain = new Brain({ chain: scripted('c', [calls(['own']), 'ok', 'ok'], { tools }) });
    const events = await collect(brain.stream('go', turn));
    expect(events[1]).toMatchObject({ type: 'tool_result', ok: false, errorCode: code });
    expect(events.at(-1).state).toBe('succeeded');
    await brain.run('next', turn);
    expect(await stored(brain)).toEqual(['Error: On hold.']);
  });

  it('is not denied along with a real pause beside it', async () => {
    const chain = scripted('c', [calls(['own'], ['gated', {}, 'g']), 'ok'], { tools });
    const brain = new Brain({ chain });
    expect((await brain.run('go', turn)).pending).toMatchObject([{ callId: 'g' }]);
    await brain.run('never mind', turn);
    expect(await stored(brain)).toEqual(['Error: On hold.', expect.stringContaining('denied')]);
  });
});

it("pauses for a user's own approval interceptor, and resumes", async () => {
  const ask = { error: { code: 'approval_required', message: 'Ask first.' } };
  const own = { intercept: (call, next) => (call.approved ? next() : toolReturn(ask)) };
  const run = jest.fn(() => 'paid');
  const tools = [tool('pay', run, { interceptors: [own] })];
  const chain = scripted('c', [calls(['pay', { euros: 5 }, 'p']), 'ok'], { tools });
  const paused = await chain.run('go');
  expect(paused.pending).toEqual([{ callId: 'p', toolName: 'pay', arguments: { euros: 5 } }]);
  const { intermediateMsgs } = await chain.resume(paused.checkpoint, approving(paused));
  expect([results(intermediateMsgs), run.mock.calls.length]).toEqual([['paid'], 1]);
});

import { RequireApproval, UserInterruptError, userMessage } from 'toolwright';
import { traceGetTreeSummary } from 'toolwright/agent';
import { approving, calls, exchange, expectWellFormed, results, scripted, tool } from './helpers';

const echo = tool('echo', ({ text }) => text);
const gated = tool('gated', () => 'paid', { interceptors: [RequireApproval()] });
const say = (text) => calls(['echo', { text }]);
const editing = (change) =>
  tool('edit', (_, { intermediate }) => (change(intermediate.context), 'edited'));
const recordsOf = ({ input }) => input.intermediateTrace.records;

describe.each([
  ['the oldest exchange', ({ intermediateMsgs }) => intermediateMsgs.splice(0, 2)],
  ['everything', (context) => (context.intermediateMsgs = [])],
  ['a call but not its result', ({ intermediateMsgs }) => intermediateMsgs.shift()],
  [
    'a call out of its message',
    ({ intermediateMsgs }) => (intermediateMsgs[0].toolCalls.pop(), intermediateMsgs.splice(1, 1)),
  ],
])('a tool that trims %s', (_, trim) => {
  const tools = [echo, gated, editing(trim)];

  it('takes it from the prompt, and not from the trace', async () => {
    const chain = scripted('c', [say('old'), calls(['edit']), 'ok'], { tools });
    const result = await chain.run('go');
    expect(results(chain.requests[2].messages)).toEqual(['edited']);
    expect(results(recordsOf(result))).toEqual(['old', 'edited']);
    expectWellFormed({ messages: recordsOf(result) });
  });

  it.each([
    ['before', [calls(['edit']), calls(['gated'])], ['edited', 'paid']],
    ['after', [calls(['gated']), calls(['edit'])], ['paid', 'edited']],
  ])('leaves it in the trace %s a pause', async (_, replies, later) => {
    const chain = scripted('c', [say('old'), ...replies, 'ok'], { tools });
    const paused = await chain.run('go');
    const result = await chain.resume(paused.checkpoint, approving(paused));
    expect(results(chain.requests[3].messages)).not.toContain('old');
    expect(results(recordsOf(result))).toEqual(['old', ...later]);
    expectWellFormed({ messages: recordsOf(result) });
  });
});

it('records what a tool rewrote as rewritten, and what it added', async () => {
  const edit = editing(({ intermediateMsgs: view }) => {
    view[1] = { ...view[1], content: 'redacted' };
    view.unshift(userMessage('summary'));
  });
  const chain = scripted('c', [say('secret'), calls(['edit']), 'ok'], { tools: [echo, edit] });
  const records = recordsOf(await chain.run('go'));
  expect(records.map(({ content }) => content)).toEqual(['summary', '', 'redacted', '', 'edited']);
});

it('starts no further call after one that interrupts at once', async () => {
  const run = jest.fn();
  const stop = tool('stop', () => {
    throw new UserInterruptError();
  });
  const chain = scripted('c', [calls(['stop'], ['act'])], { tools: [stop, tool('act', run)] });
  expect((await chain.run('go')).state).toBe('aborted');
  expect(run).not.toHaveBeenCalled();
});

describe('call ids', () => {
  it('stay apart when the model reuses one that was made up for the history', async () => {
    const conversation = [1, 2].flatMap(() => exchange('s', 'x', { id: 'same' }));
    const copyId = ({ messages }) => calls(['echo', { text: 'a' }, messages[3].toolCallId]);
    const chain = scripted('c', [copyId, 'ok'], { tools: [echo] });
    await chain.run('go', { conversation });
    expect(results(chain.requests[1].messages)).toEqual(['x', 'x', 'a']);
    expectWellFormed(chain.requests[1]);
  });

  it('stay apart, and as they were, when a tool copies an exchange to the conversation', async () => {
    const edit = editing(({ conversation, intermediateMsgs }) =>
      conversation.push(...intermediateMsgs.slice(0, 2)),
    );
    const chain = scripted('c', [say('a'), calls(['edit']), 'ok'], { tools: [echo, edit] });
    await chain.run('go', { conversation: exchange('s', 'x', { id: 'past' }) });
    expect(results(chain.requests[2].messages)).toEqual(['x', 'a', 'a', 'edited']);
    expect(chain.requests[2].messages[1].toolCallId).toBe('past');
    expectWellFormed(chain.requests[2]);
  });
});

it.each([
  ['cut short', (records) => records.splice(2), ['a']],
  [
    'cut and filled again',
    (records) => records.splice(0, 4, ...exchange('c', 'x'), ...exchange('d', 'x')),
    ['c', 'd'],
  ],
])('reads a list of records again when it is %s', (_, change, spans) => {
  const records = [...exchange('a', 'x'), ...exchange('b', 'x')];
  const spansOf = () => traceGetTreeSummary(records).match(/(?<=span=)\w+/g);
  expect(spansOf()).toEqual(['a', 'b']);
  change(records);
  expect(spansOf()).toEqual(spans);
});

it('keeps a redaction when a later step trims the redacted result away', async () => {
  const edit =
    (change) =>
    (_, { intermediate }) =>
      void change(intermediate.context.intermediateMsgs);
  const tools = [
    tool('read', () => 'SECRET'),
    tool(
      'redact',
      edit((live) => (live[1] = { ...live[1], content: '[x]' })),
    ),
    tool(
      'trim',
      edit((live) => live.splice(0, 2)),
    ),
  ];
  const { input } = await scripted(
    'c',
    [calls(['read']), calls(['redact']), calls(['trim']), 'ok'],
    { tools },
  ).run('go');
  expect(results(input.intermediateTrace.records)[0]).toBe('[x]');
});

import fc from 'fast-check';
import { chat, connect } from './support/adapters';
import { stored, tool, user } from './support/messages';

const HELLO = [user('Hello')];
const tools = ['sync', 'sync_one', 'stop'].map((name) => tool(name));
const watch = { tools, onText() {} };
const _ = undefined;
const ARGS = '{"a":1}';

const fragment = ([index, id, name, args]) => ({ index, id, function: { name, arguments: args } });
const chunksOf = (deltas, ...reasons) => [
  ...deltas.map((delta) => ({ choices: [{ delta }] })),
  ...reasons.map((finish_reason) => ({ choices: [{ delta: {}, finish_reason }] })),
];
const streamOf = (rows, ...reasons) =>
  chunksOf(
    rows.map((row) => ({ tool_calls: [fragment(row)] })),
    ...reasons,
  );

async function callsOf(rows) {
  const { ask } = await connect(chat, [{ raw: streamOf(rows, 'tool_calls') }]);
  return (await ask(HELLO, watch)).toolCalls;
}

// prettier-ignore
const ONE_CALL = {
  'a split name': [[0, 'c1', 'sync', ''], [0, _, '_one'], [0, _, _, ARGS]],
  'a split name, under its id': [[0, 'c1', 'sync'], [0, 'c1', '_one', ARGS]],
  'a split name, with no index': [[_, 'c1', 'sync'], [_, _, '_one', ARGS]],
  'a name that ends after the arguments': [[0, 'c1', 'sync', ARGS], [0, _, '_one']],
  'a name that grows': [[0, 'c1', 'sync'], [0, _, 'sync_one'], [0, _, _, ARGS]],
  'a late name and id': [[0, _, _, '{"a"'], [0, 'c1', 'sync_one', ':1}']],
  'a split id': [[0, 'c', 'sync_one'], [0, '1'], [0, _, _, ARGS]],
  'a split id and name': [[0, 'c', 'sync'], [0, '1', '_one'], [0, _, _, ARGS]],
  'a new id on each fragment': [[0, 'c1', 'sync_one', ''], [0, 'c2', _, '{"a"'], [0, 'c3', 'sync_one', ':1}']],
  'a new index on each fragment': [[0, 'c1', 'sync_one', ''], [1, _, _, '{"a"'], [2, _, _, ':1}']],
  'a new index, and the rest repeated': [[0, 'c1', 'sync_one', '{"a"'], [1, 'c1', 'sync_one', ':1}']],
  'blank ids and names': [[0, 'c1', 'sync_one', ''], [0, '', '', ARGS], [1, '', '', '']],
  'a placeholder before the arguments': [[0, 'c1', 'sync_one', '{}'], [0, 'c1', 'sync_one', '{"a"'], [0, _, _, ':1}']],
  'a placeholder after them': [[0, 'c1', 'sync_one', ARGS], [0, 'c1', 'sync_one', '{}']],
  'arguments that grow': [[0, 'c1', 'sync_one', '{"a'], [0, _, _, '{"a":'], [0, _, _, ARGS]],
  'the whole call again': [[0, 'c1', 'sync_one', '{"a"'], [0, _, _, ':1}'], [0, 'c1', 'sync_one', ARGS]],
  'the whole call again, at a new index': [[0, 'c1', 'sync_one', ARGS], [1, 'c1', 'sync_one', ARGS]],
};

it.each(Object.entries(ONE_CALL))('makes one call of %s', async (_name, rows) => {
  expect(await callsOf(rows)).toEqual([{ id: 'c1', name: 'sync_one', arguments: ARGS }]);
});

// prettier-ignore
const TWO_CALLS = {
  'two tools under one index, with no ids': [[[0, _, 'sync', ''], [0, _, 'stop', '']], ['sync{}', 'stop{}']],
  'one tool twice, with no arguments': [[[0, 'a', 'sync', ''], [0, 'b', 'sync', '']], ['sync{}', 'sync{}']],
  'one id for both': [[[0, 'a', 'sync', ARGS], [1, 'a', 'sync', '{"a":2}']], [`sync${ARGS}`, 'sync{"a":2}']],
  'a name that starts like the one before': [[[0, 'a', 'sync', ''], [1, 'b', 'sync_one', ARGS]], ['sync{}', `sync_one${ARGS}`]],
  'a broken call and a whole one': [[[0, 'a', 'sync', '{"a'], [1, 'b', 'sync', ARGS]], ['sync{"a', `sync${ARGS}`]],
};

it.each(Object.entries(TWO_CALLS))('makes two calls of %s', async (_name, [rows, expected]) => {
  expect((await callsOf(rows)).map((call) => call.name + call.arguments)).toEqual(expected);
});

it('reads calls whose names and arguments are cut anywhere', async () => {
  const cut = (text, at) => [
    text.slice(0, at % (text.length + 1)),
    text.slice(at % (text.length + 1)),
  ];
  const call = fc.record({
    name: fc.constantFrom('sync', 'sync_one', 'stop'),
    args: fc.dictionary(fc.constantFrom('a', '}'), fc.constantFrom({}, { a: {} }, '{}', 1)),
    cuts: fc.tuple(fc.nat(8), fc.nat(20), fc.nat(20)),
  });
  const { ask, script } = await connect(chat);
  const property = fc.asyncProperty(
    fc.array(call, { minLength: 1, maxLength: 3 }),
    fc.constantFrom('own', 0, _),
    async (calls, indexes) => {
      const rows = calls.flatMap(({ name, args, cuts }, at) => {
        const index = indexes === 'own' ? at : indexes;
        const [start, end] = cut(name, cuts[0]);
        const [first, rest] = cut(JSON.stringify(args), cuts[1]);
        const pieces = [first, ...cut(rest, cuts[2])].map((piece) => [index, _, _, piece]);
        return [[index, `c${at}`, start], [index, _, end], ...pieces];
      });
      script.push({ raw: streamOf(rows, 'tool_calls') });
      expect((await ask(HELLO, watch)).toolCalls).toEqual(
        calls.map(({ name, args }, at) => ({
          id: `c${at}`,
          name,
          arguments: JSON.stringify(args),
        })),
      );
    },
  );
  await fc.assert(property, { numRuns: Number(process.env.FUZZ_RUNS ?? 60), seed: 7 });
});

it.each([null, ''])('fails a stream whose only finish reason is %j', async (reason) => {
  const { ask } = await connect(chat, [{ raw: streamOf([[0, 'c1', 'sync', ARGS]], reason) }]);
  await expect(ask(HELLO, watch)).rejects.toMatchObject({ code: 'incomplete_reply' });
});

it.each(['stop', 'tool_calls'])(
  'keeps a cut-off stream cut off, though it closes with %s',
  async (last) => {
    const { ask } = await connect(chat, [
      { raw: streamOf([[0, 'c1', 'sync', ARGS]], 'length', last) },
    ]);
    expect((await ask(HELLO, watch)).finish).toBe('length');
  },
);

it('joins the pieces of fields that it has never heard of, and sends them back', async () => {
  const thought = (more) => ({
    reasoning_details: [{ type: 'reasoning.text', index: 0, format: 'f', ...more }],
  });
  const sealed = (data) => ({ type: 'reasoning.encrypted', index: 0, data });
  const deltas = [
    {
      ...thought({ text: 'ha', signature: '' }),
      reasoning: 'ha',
      mood: 'calm',
      notes: { draft: 'On' },
    },
    { ...thought({ text: 'ha' }), reasoning: 'ha', mood: 'calm', notes: { draft: 'ce' } },
    thought({ signature: 'signed' }),
    thought({ text: 'Again.' }),
    { reasoning_details: [sealed('one'), sealed('two')], content: 'Hi.', channel: 'final' },
  ];
  const { ask, requests } = await connect({ ...chat, api: { ...chat.api, rules: {} } }, [
    { raw: chunksOf(deltas, 'stop') },
  ]);
  await ask([...HELLO, ...stored(await ask(HELLO, watch)), ...HELLO]);
  expect(requests[1].messages[1]).toEqual({
    role: 'assistant',
    content: 'Hi.',
    reasoning: 'haha',
    mood: 'calm',
    notes: { draft: 'Once' },
    reasoning_details: [
      ...thought({ text: 'haha', signature: 'signed' }).reasoning_details,
      ...thought({ text: 'Again.' }).reasoning_details,
      sealed('one'),
      sealed('two'),
    ],
  });
});

import { connect, gemini } from './support/adapters';
import { exchange, PNG, stored, tool, user, withImage } from './support/messages';

const HELLO = [user('Hello')];

it('sends exclusiveMinimum and a recursive tree as JSON Schema', async () => {
  const node = { $ref: '#/$defs/Node' };
  const $defs = {
    Node: { type: 'object', properties: { children: { type: 'array', items: node } } },
  };
  const plant = tool('plant', { size: { type: 'number', exclusiveMinimum: 0 }, node }, { $defs });
  const { ask, requests } = await connect(gemini);
  await ask(HELLO, { tools: [plant] });
  expect(requests[0].tools[0].functionDeclarations).toEqual([
    { name: 'plant', description: plant.description, parametersJsonSchema: plant.parameters },
  ]);
});

it('puts a signature back on its part, and echoes only the ids that Gemini gave', async () => {
  const calls = [{ id: 'g1', name: 'search', args: { n: 1 } }, { name: 'search' }];
  const { ask, requests } = await connect(gemini, [{ text: 'Looking.', calls, thinks: true }]);
  await ask([...HELLO, ...stored(await ask(HELLO, { onText() {} }))]);
  const [, reply, results] = requests[1].contents;
  expect(reply.parts).toEqual([
    { text: 'Looking.' },
    { functionCall: calls[0], thoughtSignature: 'OPAQUE-1' },
    { functionCall: { name: 'search', args: {} } },
  ]);
  expect(results.parts.map(({ functionResponse }) => functionResponse.id)).toEqual([
    'g1',
    undefined,
  ]);
});

it("keeps an answer's signature, which comes on an empty part", async () => {
  const { ask, requests } = await connect(gemini, [{ text: 'Hi there', thinks: true }]);
  await ask([...HELLO, ...stored(await ask(HELLO, { onText() {} })), user('More')]);
  expect(requests[1].contents[1].parts).toEqual([
    { text: 'Hi there' },
    { text: '', thoughtSignature: 'OPAQUE-1' },
  ]);
});

it("moves a result's image to a turn of its own before Gemini 3", async () => {
  const { ask, requests } = await connect(gemini, [], { model: 'gemini-2.5-flash' });
  await ask([...HELLO, ...exchange('c1', withImage('A chart.'))]);
  expect(requests[0].contents[3].parts).toEqual([
    { text: expect.stringContaining('not from the user') },
    { inlineData: { mimeType: 'image/png', data: PNG.data } },
  ]);
});

it('reports a blocked prompt as refused', async () => {
  const { ask } = await connect(gemini, [{ raw: { promptFeedback: { blockReason: 'OTHER' } } }]);
  expect(await ask(HELLO)).toMatchObject({ finish: 'refused', text: '' });
});

it('fails on a malformed call', async () => {
  const raw = {
    candidates: [{ finishReason: 'MALFORMED_FUNCTION_CALL' }],
  };
  const { ask } = await connect(gemini, [{ raw }]);
  await expect(ask(HELLO)).rejects.toThrow('failed (MALFORMED_FUNCTION_CALL)');
});

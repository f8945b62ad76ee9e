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

const said = (parts, finishReason) => ({
  candidates: [{ content: { role: 'model', parts }, finishReason }],
});

it('reports a block by Model Armor as refused', async () => {
  const { ask } = await connect(gemini, [{ raw: said([], 'MODEL_ARMOR') }]);
  expect(await ask(HELLO)).toMatchObject({ finish: 'refused' });
});

it('hands on a call of a tool that was not offered, and fails if there is none to answer', async () => {
  const steps = [[{ functionCall: { name: 'list' } }], []].map((parts) => ({
    raw: said(parts, 'UNEXPECTED_TOOL_CALL'),
  }));
  const { ask } = await connect(gemini, steps);
  expect(await ask(HELLO)).toMatchObject({ finish: 'stop', toolCalls: [{ name: 'list' }] });
  await expect(ask(HELLO)).rejects.toThrow('failed (UNEXPECTED_TOOL_CALL)');
});

describe("Vertex's partialArgs", () => {
  const OPEN = { functionCall: { name: 'plan', willContinue: true }, thoughtSignature: 'OPAQUE-1' };
  const END = { functionCall: {} };
  const piece = (jsonPath, value) => ({
    functionCall: { partialArgs: [{ jsonPath, ...value }], willContinue: true },
  });
  const CITY = piece('$.stops[0].city', { stringValue: 'Bos', willContinue: true });
  async function stream(parts, reason = 'STOP') {
    const raw = [...parts.map((part) => said([part])), said([], reason)];
    const server = await connect(gemini, [{ raw }]);
    return { ...server, reply: await server.ask(HELLO, { onText() {} }) };
  }

  it('are joined into whole calls, which go back signed', async () => {
    const { reply, ask, requests } = await stream([
      OPEN,
      CITY,
      piece('$.stops[0].city', { stringValue: 'ton' }),
      piece('$.stops[1]', { nullValue: 'NULL_VALUE' }),
      piece("$['it\\'s on']", { boolValue: false }),
      END,
      { functionCall: { name: 'plan', partialArgs: [{ jsonPath: '$.days', numberValue: 0 }] } },
    ]);
    const calls = [{ stops: [{ city: 'Boston' }, null], "it's on": false }, { days: 0 }].map(
      (args) => ({ name: 'plan', args }),
    );
    await ask([...HELLO, ...stored(reply)]);
    expect(requests[1].contents[1].parts).toEqual([
      { functionCall: calls[0], thoughtSignature: 'OPAQUE-1' },
      { functionCall: calls[1] },
    ]);
  });

  it('cannot reach a prototype', async () => {
    const { reply } = await stream([OPEN, piece('$.__proto__.admin', { boolValue: true }), END]);
    expect(JSON.stringify(reply.toolCalls[0].arguments)).toBe('{"__proto__":{"admin":true}}');
    expect({}).not.toHaveProperty('admin');
  });

  it.each([
    ['is never ended', [OPEN, CITY]],
    ['is broken off by another', [OPEN, CITY, OPEN, END]],
    ['has no name', [CITY, END]],
    ['has an unreadable path', [OPEN, piece('$..a', { numberValue: 1 }), END]],
    ['skips items', [OPEN, piece('$.a[999999999]', { numberValue: 1 }), END]],
  ])('fail a reply whose call %s', async (_, parts) => {
    await expect(stream(parts)).rejects.toMatchObject({ code: 'incomplete_reply' });
  });

  it('give no call when the output limit cuts them off', async () => {
    expect((await stream([OPEN, CITY], 'MAX_TOKENS')).reply).toMatchObject({
      finish: 'length',
      toolCalls: [],
    });
  });
});

it('is sent a reference loop through a required field in a form that it takes', async () => {
  const filter = { $ref: '#/$defs/Filter' };
  const negation = { type: 'object', properties: { not: filter }, required: ['not'] };
  const $defs = { Filter: { anyOf: [{ type: 'string' }, negation] } };
  const { ask } = await connect(gemini);
  expect((await ask(HELLO, { tools: [tool('find', { filter }, { $defs })] })).text).toBe('Done.');
});

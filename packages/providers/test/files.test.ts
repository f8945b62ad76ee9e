import { defineTool, toolReturn, ToolRegistry } from 'toolwright';
import { Chain, ChatLLM } from 'toolwright/agent';
import { anthropic, connect, gemini } from './support/adapters';
import { assistant, call, exchange, PDF, result, TOOLS, user } from './support/messages';

const THINKING = { settings: { thinking: { type: 'enabled', budget_tokens: 1024 } } };
const THOUGHTS = { settings: { thinkingConfig: { includeThoughts: true } } };
const count = (text, part) => text.split(part).length - 1;
const withFile = (file) => [{ type: 'text', text: 'Here.' }, file];

describe.each([
  ['Claude with a thinking budget', anthropic, { model: 'claude-sonnet-4-5', ...THINKING }],
  ['Claude 5.5', anthropic, { model: 'claude-sonnet-5-5' }],
  ['Gemini 3', gemini, { model: 'gemini-3-pro', ...THOUGHTS }],
  ['Gemini 2.5', gemini, { model: 'gemini-2.5-pro', ...THOUGHTS }],
])('%s', (_, adapter, options) => {
  it("reads the user's PDF and a forced tool's, by name, and keeps its thinking", async () => {
    const step = { calls: [{ name: 'scan' }], thinks: true };
    const { model, sent, refusals } = await connect(adapter, [step], options);
    const scanned = { ...PDF, data: btoa('%PDF-1.7 receipt'), name: 'receipt.pdf' };
    const run = () => toolReturn({ origin: 'Scanned.', files: [scanned] });
    const chain = new Chain({
      name: 'help',
      llm: new ChatLLM({ model }),
      tools: new ToolRegistry().register(defineTool({ name: 'scan', description: 'Scans.', run })),
      prepareStep: ({ number }) => (number === 1 ? { toolChoice: { name: 'scan' } } : {}),
    });
    expect(await chain.run(withFile(PDF))).toMatchObject({ output: 'Done.' });
    expect(refusals).toEqual([]);
    for (const part of [PDF.data, PDF.name, scanned.data, scanned.name, 'OPAQUE']) {
      expect([part, count(sent(), part)]).toEqual([part, 1]);
    }
  });

  it('reads a PDF that came with a failure', async () => {
    const { ask, sent } = await connect(adapter, [], options);
    await ask([user('Go'), assistant('', [call('c1')]), result('c1', withFile(PDF), true)]);
    expect(count(sent(), PDF.data)).toBe(1);
  });

  it.each([{ mediaType: 'application/zip' }, { data: '' }])(
    'gets a note for a file with %j, and the logger one warning',
    async (odd) => {
      const { ask, sent } = await connect(adapter, [], options);
      const [content, logger] = [withFile({ ...PDF, ...odd }), { warn: jest.fn() }];
      await ask([user(content), ...exchange('c1', content)], { tools: TOOLS, logger });
      expect([count(sent(), 'was left out'), count(sent(), PDF.data)]).toEqual([2, 0]);
      expect(logger.warn).toHaveBeenCalledTimes(1);
    },
  );
});

it("gives Gemini a tool's audio in a turn of its own", async () => {
  const { ask, requests } = await connect(gemini);
  const { data } = PDF;
  await ask([user('Go'), ...exchange('c1', [{ type: 'file', mediaType: 'audio/wav', data }])]);
  expect(requests[0].contents.at(-1).parts.at(-1)).toEqual({
    inlineData: { mimeType: 'audio/wav', data },
  });
});

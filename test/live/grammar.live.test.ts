import { existsSync } from 'node:fs';
import { ToolRegistry } from 'toolwright';
import { importTool } from 'toolwright/kit';
import { openaiChat } from 'toolwright/openai';
import { CORPUS, readCorpus, report } from '../support/corpus';
import { connect, isTiny, modelName } from './support';

// The server builds a grammar for each request. With the tools kept out of the prompt and a reply
// of one token, that is nearly all that it does. Only the tiny model's template can hide them.
const settings = {
  max_tokens: 1,
  tool_choice: 'required',
  chat_template_kwargs: { hide_tools: true },
};

/** The server's complaint about this tool, if it has one. */
async function complaintAbout({ name, description, inputSchema }, options = {}) {
  const tool = importTool({ source: 'a test', name, description, params: inputSchema, run() {} });
  const [{ function: offered }] = new ToolRegistry({ thinkAugment: true })
    .register(tool)
    .getSchemas('openai-chat');
  const { client } = connect();
  const model = openaiChat({ client, model: modelName, server: 'llama.cpp', settings, ...options });
  const messages = [{ role: 'user', content: 'Go.' }];
  return model.generate({ messages, tools: [offered], signal: new AbortController().signal }).then(
    () => undefined,
    (error) => `${name}: ${error.message}`,
  );
}

const withField = (field) => ({
  name: 'note',
  description: 'Notes.',
  inputSchema: { type: 'object', properties: { field }, required: ['field'] },
});

(isTiny ? describe : describe.skip)("llama.cpp's grammar", () => {
  it.each([
    { type: 'string', pattern: '[a-z]+=[a-z]+' },
    { type: 'string', pattern: '^(?!admin)\\w+$' },
    { type: 'string', maxLength: 65_536 },
    { type: 'array', items: { type: 'integer' }, maxItems: 10_000 },
    // With a maximum as well, the server would use up the machine's memory before it failed.
    { type: 'integer', minimum: -(2 ** 63) },
    { type: 'string', pattern: '^(a|)+$' },
    { type: 'object', properties: { anything: true, nothing: false } },
    { type: 'object', properties: { $ref: { type: 'string' } } },
    { type: 'object', default: { $ref: 'Users/1' } },
  ])('takes %j only in the form that the adapter gives it', async (field) => {
    expect(await complaintAbout(withField(field), { server: 'openai' })).toMatch(/^note: [45]00/);
    expect(await complaintAbout(withField(field))).toBeUndefined();
  });

  const hasCorpus = existsSync(CORPUS);
  if (!hasCorpus) report(`The public MCP schemas are skipped: there is no ${CORPUS}.`);
  (hasCorpus ? it : it.skip)(
    'takes every public MCP schema',
    async () => {
      const tools = readCorpus('mcp-tools.jsonl');
      const complaints = [];
      for (const tool of tools) complaints.push(await complaintAbout(tool));
      expect(complaints.filter(Boolean)).toEqual([]);
      expect(tools.length).toBeGreaterThan(300);
      report(`llama.cpp built a grammar for each of ${tools.length} MCP schemas.`);
    },
    600_000,
  );
});

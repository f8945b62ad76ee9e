import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkTools, defineTool, ToolRegistry } from 'toolwright';
import { fromOpenApi } from 'toolwright/openapi';
import { CORPUS, readCorpus, report } from '../../../test/support/corpus';
import { anthropic, chat, CHAT_ADAPTERS, connect, gemini, responses } from './support/adapters';
import { assistant, call, result, system, user } from './support/messages';
import { hasClosedLoop, passesOpenAiClient } from './support/schema-rules';

const distinct = (tools) => [...new Map(tools.map((one) => [JSON.stringify(one), one])).values()];
const registryOf = (tools, run = () => 'ok', options = {}) =>
  new ToolRegistry(options).register(
    tools.map(({ name, description, parameters, inputSchema }) =>
      defineTool({
        name,
        description: description || name,
        params: parameters ?? inputSchema,
        run,
      }),
    ),
  );
const neutral = (registry) =>
  registry.list().map(({ name, description, paramsJsonSchema }) => ({
    name,
    description,
    parameters: paramsJsonSchema,
  }));

const BFCL = readCorpus('bfcl.jsonl');
const SETS = {
  MCP: readCorpus('mcp-tools.jsonl').map((tool) => registryOf([tool])),
  BFCL: distinct(BFCL.flatMap(({ tools }) => tools)).map((tool) => registryOf([tool])),
};

describe.each(Object.entries(SETS))('the %s tools', (set, registries) => {
  it.each([
    [chat.name, {}, chat],
    [chat.name, { strict: true }, chat],
    [responses.name, {}, responses],
    [responses.name, { strict: true }, responses],
    [anthropic.name, {}, anthropic],
    [anthropic.name, { strict: true }, anthropic],
    [gemini.name, {}, gemini],
  ])('are accepted through %s with %j', async (_, options, adapter) => {
    const { ask, refusals, requests } = await connect(adapter, [], options);
    for (const registry of registries) await ask([user('Go')], { tools: neutral(registry) });
    expect(refusals).toEqual([]);
    expect(requests).toHaveLength(registries.length);
  });

  it('export to MCP, and checkTools finds no error', () => {
    for (const registry of registries) {
      expect(registry.getSchemas('mcp')).toMatchObject([
        { name: expect.stringMatching(/^[\w.-]{1,128}$/), inputSchema: { type: 'object' } },
      ]);
      expect(checkTools(registry).ok).toBe(true);
    }
  });

  it("mostly go strict, and the openai package's own check agrees", () => {
    const strictIn = (format) =>
      registries
        .map((registry) => registry.getSchemas(format, { strict: true })[0])
        .filter(({ strict }) => strict);
    const [openai, claude] = [strictIn('openai-responses'), strictIn('anthropic')];
    const share = ({ length }) =>
      `${length}/${registries.length} (${((100 * length) / registries.length).toFixed(1)}%)`;
    report(
      `${set} tools that go strict, each alone: OpenAI ${share(openai)}, Anthropic ${share(claude)}`,
    );
    expect(openai.filter(({ parameters }) => !passesOpenAiClient(parameters))).toEqual([]);
    if (set === 'MCP') expect(openai.length / registries.length).toBeGreaterThanOrEqual(0.95);
  });
});

/** What a strict model would have to send in place of `value`. */
function withNulls(schema, value) {
  if (Array.isArray(value)) return value.map((item) => withNulls(schema.items ?? {}, item));
  if (!schema.properties || typeof value !== 'object' || value === null) return value;
  const fields = Object.entries(schema.properties).map(([name, field]) => [
    name,
    withNulls(field, value[name] ?? null),
  ]);
  return { ...value, ...Object.fromEntries(fields) };
}

it('gives run the same arguments for each valid BFCL call in its strict form', async () => {
  let compared = 0;
  for (const { tools, calls } of BFCL) {
    const registry = registryOf(tools, (args) => args, { repair: false });
    const wire = registry.getSchemas('openai-responses', { strict: true });
    for (const { name, arguments: args, valid } of calls) {
      const { strict, parameters } = wire[tools.findIndex((one) => one.name === name)];
      if (!valid || !strict) continue;
      const plain = await registry.call({ name, arguments: args });
      const filled = await registry.call({ name, arguments: withNulls(parameters, args) });
      expect([filled.ok, filled.origin]).toEqual([true, plain.origin]);
      compared++;
    }
  }
  report(`BFCL calls that reach run unchanged in strict form: all ${compared}`);
  expect(compared).toBeGreaterThan(0);
});

function toMessage({ role, content, tool_calls, tool_call_id }) {
  const text = Array.isArray(content)
    ? content.map((part) => part.text ?? '').join('')
    : (content ?? '');
  if (role === 'tool') return result(tool_call_id, text, text.startsWith('Error'));
  if (role !== 'assistant') return (role === 'user' ? user : system)(text);
  return assistant(
    text,
    tool_calls?.map(({ id, function: named }) => call(id, named.arguments, named.name)),
  );
}

it.each(CHAT_ADAPTERS)('replays every recorded conversation through $name', async (adapter) => {
  const { ask, refusals, requests } = await connect(adapter);
  const conversations = readCorpus('trajectories.jsonl');
  for (const conversation of conversations) {
    const tools = neutral(registryOf((conversation.tools ?? []).map((one) => one.function)));
    const messages = conversation.messages.map(toMessage);
    for (let end = 1; end <= messages.length; end++) {
      const asksModel = end === messages.length || messages[end].role === 'assistant';
      if (asksModel) await ask(messages.slice(0, end), { tools });
    }
  }
  report(
    `${adapter.name}: ${conversations.length} conversations, ${requests.length} requests, ${refusals.length} refused`,
  );
  expect(refusals).toEqual([]);
});

it("Gemini takes Qdrant's tools, and checkTools names those whose loops were opened", async () => {
  const document = readFileSync(join(CORPUS, 'openapi', 'qdrant.json'));
  const registry = new ToolRegistry().register(await fromOpenApi(document));
  const tools = neutral(registry);
  const looping = tools.filter((one) => hasClosedLoop(one.parameters)).map(({ name }) => name);
  const { findings } = checkTools(registry, { formats: ['gemini'] });
  const opened = findings.flatMap((one) => (one.code === 'loop_loosened' ? one.toolName : []));
  expect(looping).toHaveLength(3);
  expect([...new Set(opened)]).toEqual(looping);
  const { ask } = await connect(gemini);
  expect((await ask([user('Go')], { tools })).text).toBe('Done.');
});

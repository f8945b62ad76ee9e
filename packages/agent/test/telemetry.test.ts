import { SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { AlwaysOffSampler } from '@opentelemetry/sdk-trace-base';
import { defineTool, RequireApproval, ToolRegistry } from 'toolwright';
import { Brain, Chain, ChatLLM, DCChains, ParallelChains, SeqChains } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import { startTracing } from '../../core/test/telemetry-sdk';

const llm = (replies) =>
  new ChatLLM({ model: { ...scriptedModel(replies), provider: 'acme', modelId: 'm' } });
const calling = (name, args = {}) => ({ toolCalls: [{ id: name, name, arguments: args }] });
const usage = { inputTokens: 10, outputTokens: 2, cachedInputTokens: 4 };

/** A chain that calls its own tool once. Each step waits, so that parallel chains interleave. */
function worker(name, options = {}) {
  const run = () => new Promise((resolve) => setImmediate(resolve, 'private result'));
  const tool = defineTool({ name: `${name}_tool`, description: 'Works.', run, ...options });
  const replies = [
    { ...calling(`${name}_tool`, { toolcall_reason: 'private reason' }), usage },
    { text: 'private answer', usage },
  ];
  return new Chain({ name, llm: llm(replies), tools: new ToolRegistry().register(tool) });
}

const workerPaths = (above, name) =>
  ['', ' > chat m', ' > chat m', ` > execute_tool ${name}_tool`].map(
    (rest) => `${above} > invoke_agent ${name}${rest}`,
  );

const metasOf = ({ input }) =>
  input.intermediateTrace.records.map((record) => JSON.parse(record.additionalKwargs.__trace_meta));

test('agent and chat spans follow the GenAI conventions, and hold no content', async () => {
  const { named, text } = startTracing();
  await new Brain({ chain: worker('help') }).run('private question', { conversationId: 'c9' });

  const model = { 'gen_ai.provider.name': 'acme', 'gen_ai.request.model': 'm' };
  expect(named('invoke_agent help').kind).toBe(SpanKind.INTERNAL);
  expect(named('invoke_agent help').attributes).toEqual({
    ...model,
    'gen_ai.operation.name': 'invoke_agent',
    'gen_ai.agent.name': 'help',
    'gen_ai.conversation.id': 'c9',
    'gen_ai.usage.input_tokens': 20,
    'gen_ai.usage.output_tokens': 4,
    'gen_ai.usage.cache_read.input_tokens': 8,
    'toolwright.run.state': 'succeeded',
  });
  expect(named('chat m').kind).toBe(SpanKind.CLIENT);
  expect(named('chat m').attributes).toEqual({
    ...model,
    'gen_ai.operation.name': 'chat',
    'gen_ai.response.finish_reasons': ['stop'],
    'gen_ai.usage.input_tokens': 10,
    'gen_ai.usage.output_tokens': 2,
    'gen_ai.usage.cache_read.input_tokens': 4,
  });
  expect(text()).not.toMatch(/private/);
});

describe.each([true, false])('context manager: %s', (hasContextManager) => {
  function nested() {
    const both = new ParallelChains({ name: 'both', chains: [worker('a'), worker('b')] });
    const planning = llm([calling('c', { task: 'Do it.' }), 'Done.']);
    const plan = new DCChains({ name: 'plan', llm: planning, chains: [worker('c')] });
    return new SeqChains({ name: 'all', chains: [both, plan] });
  }

  test('spans nest through sequences, parallel chains and a planner', async () => {
    const { paths, spans } = startTracing({ hasContextManager });
    expect((await nested().run('Go.')).state).toBe('succeeded');

    const [both, plan] = ['both', 'plan'].map((name) => `invoke_agent all > invoke_agent ${name}`);
    const expected = [
      ...['invoke_agent all', both, ...workerPaths(both, 'a'), ...workerPaths(both, 'b')],
      ...[plan, `${plan} > chat m`, `${plan} > chat m`, `${plan} > execute_tool c`],
      ...workerPaths(`${plan} > execute_tool c`, 'c'),
    ];
    expect(paths()).toEqual(expected.sort());
    for (const { name, attributes } of spans()) {
      if (!name.startsWith('execute_tool')) expect(attributes['gen_ai.provider.name']).toBe('acme');
    }
  });

  test("the trace's span ids are those of the agent spans", async () => {
    const { named } = startTracing({ hasContextManager });
    const metas = metasOf(await nested().run('Go.'));

    const idOf = (name) => named(`invoke_agent ${name}`).spanContext().spanId;
    const parents = { a: 'both', b: 'both', plan: 'all', c: 'plan' };
    expect(new Set(metas.map((meta) => meta.chain_name))).toEqual(new Set(Object.keys(parents)));
    for (const { chain_name: name, span_id, parent_span_id } of metas) {
      expect([span_id, parent_span_id]).toEqual([idOf(name), idOf(parents[name])]);
    }
  });

  test('runs at once have a trace each', async () => {
    const { spans } = startTracing({ hasContextManager });
    await Promise.all([worker('a').run('Go.'), worker('b').run('Go.')]);
    const counts = {};
    for (const span of spans()) {
      const { traceId } = span.spanContext();
      counts[traceId] = (counts[traceId] ?? 0) + 1;
    }
    expect(Object.values(counts)).toEqual([4, 4]);
  });
});

test("a stream's events name its span, and a model's own spans nest under chat", async () => {
  const { paths, named } = startTracing({ hasContextManager: true });
  const tracer = trace.getTracer('app');
  const chain = new Chain({
    name: 'help',
    llm: llm([() => (tracer.startSpan('POST').end(), 'Hi.')]),
  });
  const ids = new Set();
  await tracer.startActiveSpan('request', async (span) => {
    for await (const { spanId } of chain.stream('Go.')) ids.add(spanId);
    span.end();
  });

  expect(paths()).toContain('request > invoke_agent help > chat m > POST');
  expect([...ids]).toEqual([named('invoke_agent help').spanContext().spanId]);
});

test('a model error marks both spans, without its message', async () => {
  const { spans, text } = startTracing();
  await new Chain({ name: 'help', llm: llm([new RangeError('private')]) }).run('Go.');

  const failed = [SpanStatusCode.ERROR, 'RangeError'];
  const outcomes = spans().map(({ status, attributes }) => [status.code, attributes['error.type']]);
  expect(outcomes).toEqual([failed, failed]);
  expect(text()).not.toMatch(/private/);
});

class LinkError extends Error {}

test.each([
  [Object.assign(new Error('No.'), { status: 401, code: 'invalid_api_key' }), '401'],
  [Object.assign(new Error('No.'), { name: 'ApiError', status: 429 }), '429'],
  [Object.assign(new Error('No.'), { code: 'ECONNRESET' }), 'ECONNRESET'],
  [Object.assign(new LinkError('No.'), { code: 'a private sentence' }), 'LinkError'],
])("error.type tells a provider's failures apart (%#)", async (error, type) => {
  const { spans } = startTracing();
  await new Chain({ name: 'help', llm: llm([error]) }).run('Go.');

  expect(spans().map(({ attributes }) => attributes['error.type'])).toEqual([type, type]);
});

test('an abort ends the spans of a model that ignores it', async () => {
  const { spans } = startTracing();
  const controller = new AbortController();
  const deaf = () => new Promise(() => setImmediate(() => controller.abort()));
  await new Chain({ name: 'help', llm: llm([deaf]) }).run('Go.', { signal: controller.signal });

  expect(spans().map(({ attributes }) => attributes['error.type'])).toEqual(['aborted', 'aborted']);
});

test('a pause ends its span, and the records keep that id after a resume', async () => {
  const { spans } = startTracing();
  const chain = worker('pay', { interceptors: [RequireApproval()] });
  const { checkpoint } = await chain.run('Go.');
  const result = await chain.resume(checkpoint, { decisions: { pay_tool: { approved: true } } });

  const runs = spans().filter(({ name }) => name === 'invoke_agent pay');
  const outcomes = runs.map(({ attributes }) => attributes['toolwright.run.state']);
  expect(outcomes).toEqual(['paused', 'succeeded']);
  expect(runs[0].status.code).toBe(SpanStatusCode.UNSET);
  const ids = new Set(metasOf(result).map((meta) => meta.span_id));
  expect([...ids]).toEqual([runs[0].spanContext().spanId]);
});

test('chains that are not sampled still have span ids of their own', async () => {
  const { spans } = startTracing({ sampler: new AlwaysOffSampler() });
  const both = new ParallelChains({ name: 'both', chains: [worker('a'), worker('b')] });
  const ids = new Set(metasOf(await both.run('Go.')).map((meta) => meta.span_id));

  const id = expect.stringMatching(/^(?!0+$)[\da-f]{16}$/);
  expect([...ids]).toEqual([id, id]);
  expect(spans()).toEqual([]);
});

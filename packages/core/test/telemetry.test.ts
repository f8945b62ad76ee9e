import { context, createTraceState, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { defineTool, Neural, Retry, Timeout, ToolRegistry } from 'toolwright';
import { startTracing } from './telemetry-sdk';

const params = { type: 'object', properties: { q: { type: 'string' } } };
const tool = (name, run, options = {}) =>
  defineTool({ name, description: 'Does a thing.', params, mergeContext: true, run, ...options });
const registryOf = (tools, options = {}) =>
  new ToolRegistry({ neural: new Neural(), ...options }).register(tools);
const never = () => new Promise(() => {});

const request = { id: 'c1', name: 'find', arguments: '{"q":"what","toolcall_reason":"why"}' };
const PUBLIC_ATTRIBUTES = {
  'gen_ai.operation.name': 'execute_tool',
  'gen_ai.tool.name': 'find',
  'gen_ai.tool.type': 'function',
  'gen_ai.tool.description': 'Does a thing.',
  'gen_ai.tool.call.id': 'c1',
};

test('a call has a span by the GenAI conventions, with no content', async () => {
  const { spans } = startTracing();
  await registryOf([tool('find', () => 'found')]).call(request);

  expect(spans()).toHaveLength(1);
  const [{ name, kind, status, attributes }] = spans();
  expect([name, kind]).toEqual(['execute_tool find', SpanKind.INTERNAL]);
  expect(status.code).toBe(SpanStatusCode.UNSET);
  expect(attributes).toEqual(PUBLIC_ATTRIBUTES);
});

test('recordContent adds the arguments, the result and the reason, and never deps', async () => {
  const { spans } = startTracing();
  const registry = registryOf([tool('find', () => 'found')], { recordContent: true });
  await registry.call(request, { deps: { token: 'private' } });

  expect(spans()[0].attributes).toEqual({
    ...PUBLIC_ATTRIBUTES,
    'gen_ai.tool.call.arguments': '{"q":"what"}',
    'gen_ai.tool.call.result': 'found',
    'toolwright.tool.call.reason': 'why',
  });
});

test.each([
  ['execution_failed', tool('find', () => Promise.reject(new Error('private'))), {}],
  ['invalid_arguments', tool('find', never), { q: ['private'] }],
  ['timeout', tool('find', never, { interceptors: [Timeout(1)] }), {}],
])('a call that ends in %s has that code, and not its message', async (code, source, args) => {
  const { spans, text } = startTracing();
  await registryOf([source]).call({ name: 'find', arguments: args });

  expect(spans()[0].attributes['error.type']).toBe(code);
  expect(spans()[0].status).toEqual({ code: SpanStatusCode.ERROR });
  expect(text()).not.toMatch(/private/);
});

test('one span covers a whole stream, and ends when its reader leaves', async () => {
  const { spans } = startTracing();
  const registry = registryOf([
    tool('find', function* () {
      for (;;) yield 'more';
    }),
  ]);
  const stream = registry.stream(request);
  await stream.next();
  await stream.next();
  expect(spans()).toEqual([]);

  await stream.return();
  await new Promise(setImmediate);
  expect(spans().map(({ attributes }) => attributes['error.type'])).toEqual(['aborted']);
});

test('one span covers all attempts, and a synchronous call stays synchronous', async () => {
  const { paths } = startTracing();
  const flaky = jest.fn().mockRejectedValueOnce(new Error('Busy.')).mockResolvedValue(1);
  const registry = registryOf([
    tool('flaky', flaky, { interceptors: [Retry({ attempts: 2 })] }),
    tool('quick', () => 2),
  ]);

  expect(registry.get('quick').callSync({}).origin).toBe(2);
  expect(paths()).toEqual(['execute_tool quick']);
  await registry.call({ name: 'flaky' });
  expect(paths()).toEqual(['execute_tool flaky', 'execute_tool quick']);
});

test.each([true, false])('neural calls nest (context manager: %s)', async (hasContextManager) => {
  const { paths } = startTracing({ hasContextManager });
  const relay = async (_, { neural }) => {
    await new Promise(setImmediate);
    return neural.call('inner', {});
  };
  const registry = registryOf([tool('a', relay), tool('b', relay), tool('inner', () => 1)]);
  await registry.callAll([{ name: 'a' }, { name: 'b' }]);

  expect(paths()).toEqual([
    'execute_tool a',
    'execute_tool a > execute_tool inner',
    'execute_tool b',
    'execute_tool b > execute_tool inner',
  ]);
});

test("the application's spans nest around a call and inside it", async () => {
  const { paths } = startTracing({ hasContextManager: true });
  const tracer = trace.getTracer('app');
  const query = async function* () {
    yield 1;
    tracer.startSpan('query').end();
  };
  await tracer.startActiveSpan('request', async (span) => {
    await registryOf([tool('find', query)]).call(request);
    span.end();
  });

  expect(paths()).toContain('request > execute_tool find > query');
});

test("a parent's tracestate reaches every descendant", async () => {
  const { spans } = startTracing({ hasContextManager: true });
  const parent = trace.setSpanContext(context.active(), {
    traceId: 'a'.repeat(32),
    spanId: 'b'.repeat(16),
    traceFlags: 1,
    traceState: createTraceState('vendor=7'),
  });
  const find = tool('find', (_, { neural }) => neural.call('inner', {}));
  await context.with(parent, () => registryOf([find, tool('inner', () => 1)]).call(request));

  expect(spans().map((span) => span.spanContext().traceState.get('vendor'))).toEqual(['7', '7']);
});

import { context, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-base';

afterEach(() => {
  trace.disable();
  context.disable();
});

/** Registers the real SDK until the end of the test. */
export function startTracing({ hasContextManager = false, ...config } = {}) {
  const exporter = new InMemorySpanExporter();
  const spanProcessors = [new SimpleSpanProcessor(exporter)];
  trace.setGlobalTracerProvider(new BasicTracerProvider({ ...config, spanProcessors }));
  if (hasContextManager) {
    context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  }
  const spans = () => exporter.getFinishedSpans();
  const pathOf = (span) => {
    if (!span.parentSpanContext) return span.name;
    const { spanId, traceId } = span.parentSpanContext;
    const parent = spans().find((one) => one.spanContext().spanId === spanId);
    expect([parent?.spanContext().traceId, span.spanContext().traceId]).toEqual([traceId, traceId]);
    return `${pathOf(parent)} > ${span.name}`;
  };
  return {
    spans,
    named: (name) => spans().find((span) => span.name === name),
    /** Each span's name after those of its ancestors, sorted. */
    paths: () => spans().map(pathOf).sort(),
    /** Everything that would leave the process. */
    text: () =>
      JSON.stringify(spans().map((span) => [span.name, span.attributes, span.status, span.events])),
  };
}

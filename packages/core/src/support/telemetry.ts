import type * as OpenTelemetry from '@opentelemetry/api';
import { lazy } from './lazy';

/** Names a span in plain JSON, so that a child can start from it anywhere, even across a queue. */
export interface SpanLink {
  traceId: string;
  spanId: string;
  traceFlags: number;
  /** The W3C `tracestate` header, in which samplers and vendors keep their own notes. */
  traceState?: string;
  isRemote?: boolean;
}

export type SpanAttributes = Record<string, string | number | string[] | undefined>;

export interface Span {
  readonly link: SpanLink;
  readonly isRecording: boolean;
  set(attributes: SpanAttributes): void;
  /** Runs `work` with this span active, so that other instrumentation nests under it. */
  around<T>(work: () => T): T;
  end(errorType?: string): void;
}

const API_GLOBAL = Symbol.for('opentelemetry.js.api.1');

const loadApi = lazy(() => {
  try {
    return require('@opentelemetry/api') as typeof OpenTelemetry;
  } catch {
    return false;
  }
});

/** The API keeps its provider on a global, so this needs no import and costs one property read. */
export function isTracing(): boolean {
  return (globalThis as { [API_GLOBAL]?: { trace?: unknown } })[API_GLOBAL]?.trace !== undefined;
}

/** Starts a span named and tagged by the GenAI conventions. Ask `isTracing` first. */
export function startSpan(
  operation: 'invoke_agent' | 'chat' | 'execute_tool',
  subject: string | undefined,
  attributes: SpanAttributes,
  parent: SpanLink | undefined,
): Span | undefined {
  const api = loadApi();
  if (!api) return undefined;
  const { context, trace, SpanKind, SpanStatusCode } = api;
  const outer = parent ? contextUnder(parent, api) : context.active();
  const span = trace.getTracer('toolwright').startSpan(
    subject ? `${operation} ${subject}` : operation,
    {
      kind: operation === 'chat' ? SpanKind.CLIENT : SpanKind.INTERNAL,
      attributes: { 'gen_ai.operation.name': operation, ...attributes },
    },
    outer,
  );
  const { traceId, spanId, traceFlags, traceState } = span.spanContext();
  const link: SpanLink = { traceId, spanId, traceFlags };
  if (traceState) link.traceState = traceState.serialize();
  return {
    link,
    isRecording: span.isRecording(),
    set: (more) => void span.setAttributes(more),
    around: (work) => context.with(trace.setSpan(outer, span), work),
    end(errorType) {
      if (errorType !== undefined) {
        span.setAttribute('error.type', errorType).setStatus({ code: SpanStatusCode.ERROR });
      }
      span.end();
    },
  };
}

function contextUnder(parent: SpanLink, api: typeof OpenTelemetry): OpenTelemetry.Context {
  const traceState = parent.traceState ? api.createTraceState(parent.traceState) : undefined;
  return api.trace.setSpanContext(api.context.active(), { ...parent, traceState });
}

import {
  failure,
  type FilePart,
  type ImagePart,
  type Logger,
  type Rewordings,
  type ToolError,
  ToolExecutionError,
  type ToolReturn,
  toolReturn,
} from '../../core/src';
import { decodeValue, encodeValue } from './values';

/** A `ToolReturn` as it crosses the queue. The caller has its own `meta`. */
export interface PackedResult {
  /** Whole, so that the caller's interceptors see what they would see of a local tool. */
  text: string;
  /** `true` when it is the text itself. */
  origin?: string | true | undefined;
  data?: unknown;
  images?: ImagePart[] | undefined;
  files?: FilePart[] | undefined;
  error?: Omit<ToolError, 'cause'>;
  /** The innermost failed call that led to this failure, which `@Retry` judges it by. */
  inner?: { toolName: string; code: string; message: string };
  /** The worker's final arguments, of a call that waits for approval. */
  held?: unknown;
}

/** Leaves out what `formatError` or an interceptor hid. */
export function packResult(whole: ToolReturn, seen: Rewordings, logger: Logger): PackedResult {
  const result = seen.conceal(whole);
  const text = result.fullText ?? result.resultForLlm;
  const packed: PackedResult = {
    text,
    data: result.data,
    images: result.images,
    files: result.files,
  };
  try {
    packed.origin = result.origin === text || encodeValue(result.origin);
  } catch (error) {
    logger.warn(`Only the text of ${result.meta.toolName}'s result can cross the queue.`, error);
  }
  if (result.ok) return packed;

  // What was thrown stays on the worker, as it may hold a stack or credentials.
  const { code, message, issues } = result.error;
  packed.error = { code, message, issues };
  if (code === 'approval_required') packed.held = result.meta.arguments;
  for (
    let { cause } = whole.error ?? {};
    cause instanceof ToolExecutionError;
    cause = cause.cause
  ) {
    const shown = text.includes(cause.message) ? cause.message : message;
    packed.inner = { toolName: cause.toolName, code: cause.code, message: shown };
  }
  return packed;
}

export function packFailure(code: string, message: string): PackedResult {
  return { text: `Error: ${message}`, error: { code, message } };
}

export function unpackResult({
  text,
  origin,
  data,
  images,
  files,
  error,
  inner,
}: PackedResult): ToolReturn {
  return toolReturn({
    origin: origin === true ? text : decodeValue(origin),
    resultForLlm: text,
    data,
    images,
    files,
    error: error && inner ? { ...error, cause: innerError(inner) } : error,
  });
}

function innerError({ toolName, ...error }: NonNullable<PackedResult['inner']>): Error {
  const meta = { toolName, callId: undefined, arguments: undefined };
  return new ToolExecutionError(failure(error, meta));
}

import { type ImagePart, isImagePart } from '../messages';
import { renderValue } from './render-value';

/** An open set: interceptors and imported tools may add codes. */
export type ToolErrorCode =
  | 'unknown_tool'
  | 'invalid_json'
  | 'invalid_arguments'
  | 'execution_failed'
  | 'invalid_return'
  | 'too_large'
  | 'timeout'
  | 'aborted'
  | 'interrupted'
  | 'approval_required'
  | 'denied'
  | 'depth_exceeded'
  | 'http_error'
  | 'connection_lost'
  | 'unavailable'
  | 'outcome_unknown'
  | (string & {});

export interface ToolIssue {
  /** A JSON Pointer into the arguments, such as `/items/0/sku`. */
  path: string;
  expected: string;
  received: string;
}

export type RepairKind =
  | 'empty_text'
  | 'markdown_fence'
  | 'trailing_comma'
  | 'single_quotes'
  | 'double_encoded'
  | 'quoted_number'
  | 'quoted_boolean'
  | 'null_for_optional'
  | 'missing_wrapper';

export interface ToolRepair {
  kind: RepairKind;
  /** A JSON Pointer into the arguments; empty for the whole. */
  path: string;
}

export interface ToolError {
  code: ToolErrorCode;
  message: string;
  issues?: ToolIssue[];
  /** What was thrown. It is for your logs, and no model sees it. */
  cause?: unknown;
}

export interface ToolReturnMeta {
  toolName: string;
  callId: string | undefined;
  /** As JSON, after repair and without `toolcall_reason`. As they came, if they were unreadable. */
  arguments: unknown;
  reason?: string;
  repairs?: ToolRepair[];
}

interface BaseReturn {
  /** The value that the tool gave. */
  origin: unknown;
  /** The text that the model gets. */
  resultForLlm: string;
  /** The whole text, when `resultForLlm` had to be shortened. */
  fullText?: string;
  images?: ImagePart[];
  meta: ToolReturnMeta;
}

export interface ToolSuccess extends BaseReturn {
  ok: true;
  error?: undefined;
}

export interface ToolFailure extends BaseReturn {
  ok: false;
  error: ToolError;
}

export type ToolReturn = ToolSuccess | ToolFailure;

export interface ToolReturnInit {
  origin?: unknown;
  /** By default, `origin` rendered as any result would be, or the error's message. */
  resultForLlm?: string;
  images?: ImagePart[];
  /** Makes it a failure. */
  error?: ToolError;
}

const FINISHED = Symbol.for('toolwright.toolReturn');

/** Stands in until the call path knows which call the result answers. */
export const UNSET_META: ToolReturnMeta = Object.freeze({
  toolName: '',
  callId: undefined,
  arguments: undefined,
});

/** Lets a tool or an interceptor word its own result, attach images or give an error code. */
export function toolReturn(init: ToolReturnInit): ToolReturn {
  const { origin, resultForLlm, images, error } = init;
  if (resultForLlm !== undefined && typeof resultForLlm !== 'string') {
    throw new TypeError('toolReturn: resultForLlm must be a string. Put other values in origin.');
  }
  if (images && !images.every(isImagePart)) {
    throw new TypeError("toolReturn: each image must be { type: 'image', mediaType, data }.");
  }
  const result: ToolReturn = error
    ? { ...failure(error, UNSET_META, resultForLlm), origin }
    : {
        ok: true,
        origin: 'origin' in init ? origin : resultForLlm,
        resultForLlm: resultForLlm ?? renderValue(origin),
        meta: UNSET_META,
      };
  if (images?.length) result.images = images;
  return markFinished(result);
}

export function failure(
  error: ToolError,
  meta: ToolReturnMeta,
  resultForLlm = `Error: ${error.message}`,
): ToolFailure {
  return { ok: false, origin: undefined, resultForLlm, meta, error };
}

/** A tool that returns a marked result passes it on, instead of having it rendered as data. */
export function markFinished<Result extends ToolReturn>(result: Result): Result {
  return Object.defineProperty({ ...result }, FINISHED, { value: true });
}

export function isFinished(value: unknown): value is ToolReturn {
  return typeof value === 'object' && value !== null && FINISHED in value;
}

export function isToolReturn(value: unknown): value is ToolReturn {
  const { ok, resultForLlm, error } = Object(value) as Partial<ToolReturn>;
  return typeof resultForLlm === 'string' && (ok === true || typeof error?.code === 'string');
}

export const OUTCOME_UNKNOWN = 'Its outcome is unknown: it may or may not have taken effect.';

import type { FilePart, ImagePart } from './messages';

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
  | 'result_required'
  | 'budget_exceeded'
  | 'denied'
  | 'forbidden'
  | 'depth_exceeded'
  | 'http_error'
  | 'connection_lost'
  | 'unavailable'
  | 'outcome_unknown'
  | (string & {});

/** One place where a value breaks its schema. A refusal lists at most ten. */
export interface ToolIssue {
  /** A JSON Pointer into the arguments or the result, such as `/items/0/sku`. */
  path: string;
  expected: string;
  received: string;
}

/**
 * The mends that are tried when parsing or validation fails.
 *
 * - `empty_text` reads empty text, or `null`, as `{}`.
 * - `markdown_fence`, `trailing_comma` and `single_quotes` read the text without that fault.
 * - `control_character` reads a raw line break or tab inside a string as itself.
 * - `double_encoded` parses the whole object, or a field that must be an object or an array, which
 *   was sent as JSON text.
 * - `quoted_number` and `quoted_boolean` read `"5"` or `"true"` where only a number or a boolean
 *   fits.
 * - `null_for_optional` drops `null` from an optional field that takes none.
 * - `missing_wrapper` accepts a valid root that is not an object and was sent without `input`.
 *
 * Text that is cut off is never completed. A whole number that JavaScript would round, such as a
 * 64-bit id, is refused, though `6e23` is fine. A `__proto__` key changes no prototype, and the
 * caller's object is never changed.
 */
export type RepairKind =
  | 'empty_text'
  | 'markdown_fence'
  | 'trailing_comma'
  | 'single_quotes'
  | 'control_character'
  | 'double_encoded'
  | 'quoted_number'
  | 'quoted_boolean'
  | 'null_for_optional'
  | 'missing_wrapper';

/** One mend that was made to a call's arguments. */
export interface ToolRepair {
  kind: RepairKind;
  /** A JSON Pointer into the arguments; empty for the whole. */
  path: string;
}

/** Why a call failed. */
export interface ToolError {
  code: ToolErrorCode;
  message: string;
  issues?: ToolIssue[];
  /** What was thrown. It is for your logs, and no model sees it. */
  cause?: unknown;
}

/** The call that a result answers. */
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
  files?: FilePart[];
  meta: ToolReturnMeta;
}

/** The result of a call that succeeded. */
export interface ToolSuccess<Origin = unknown> extends BaseReturn {
  ok: true;
  origin: Origin;
  /** For a tool with `returns`: the declared fields as JSON. It never shows what a hook hid. */
  data?: unknown;
  error?: undefined;
}

/** The result of a call that failed. */
export interface ToolFailure extends BaseReturn {
  ok: false;
  data?: undefined;
  error: ToolError;
}

/**
 * The result of a call. `origin` is the raw value, and `resultForLlm` is what the model reads.
 *
 * A string is read as it is, `''` included. `undefined` reads `Done. The tool returned no value.`
 * Other data is read as JSON, with these rules at any depth:
 *
 * - A BigInt, `NaN` or `Infinity` is a string, a Date is ISO 8601, and a Set is an array.
 * - A Map is an object if all its keys are strings, and otherwise `[key, value]` pairs.
 * - An Error is its name and message, and another call's `ToolReturn` is its text.
 * - A function, a symbol, a cycle, a nested promise, or more than 20 million values is
 *   `invalid_return`.
 * - So is an object with no public fields that still holds something, such as a `Response` or a
 *   `Blob`. Give it `toJSON`, or return plain data.
 * - class-transformer's `@Exclude`, `@Expose` and `@Transform` apply to an instance, and to a plain
 *   object under `@Type`. No group is active. If the class has `toJSON`, that runs first. Excluded
 *   fields are taken out of what it gives, and a field that it passes on untouched is transformed.
 *   The DTO that the tool was called with is not transformed a second time.
 *
 * A throw reads `Error: ` and the message, never the stack. A Nest `HttpException` gives the
 * messages of its response.
 */
export type ToolReturn<Origin = unknown> = ToolSuccess<Origin> | ToolFailure;

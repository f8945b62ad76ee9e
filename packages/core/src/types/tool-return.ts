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

export interface ToolIssue {
  /** A JSON Pointer into the arguments or the result, such as `/items/0/sku`. */
  path: string;
  expected: string;
  received: string;
}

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
  files?: FilePart[];
  meta: ToolReturnMeta;
}

export interface ToolSuccess<Origin = unknown> extends BaseReturn {
  ok: true;
  origin: Origin;
  /** For a tool with `returns`: the declared fields as JSON. It never shows what a hook hid. */
  data?: unknown;
  error?: undefined;
}

export interface ToolFailure extends BaseReturn {
  ok: false;
  data?: undefined;
  error: ToolError;
}

export type ToolReturn<Origin = unknown> = ToolSuccess<Origin> | ToolFailure;

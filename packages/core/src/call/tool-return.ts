import { preview } from '../support/text';
import {
  type FilePart,
  type ImagePart,
  isFilePart,
  isImagePart,
  requireBase64,
} from '../types/messages';
import type {
  ToolError,
  ToolFailure,
  ToolIssue,
  ToolReturn,
  ToolReturnMeta,
} from '../types/tool-return';
import { renderValue } from './render-value';

/** What `toolReturn` makes a result of. */
export interface ToolReturnInit {
  origin?: unknown;
  /** By default, `origin` rendered as any result would be, or the error's message. */
  resultForLlm?: string;
  images?: ImagePart[];
  /** Documents for the model to read, such as PDFs. */
  files?: FilePart[];
  /** An imported tool's structured result, as JSON. A tool with `returns` gets it from `origin`. */
  data?: unknown;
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

/** Lets a tool or an interceptor word its own result, attach images and files, or give an error code. */
export function toolReturn(init: ToolReturnInit): ToolReturn {
  const { origin, resultForLlm, images, files, error } = init;
  if (resultForLlm !== undefined && typeof resultForLlm !== 'string') {
    throw new TypeError('toolReturn: resultForLlm must be a string. Put other values in origin.');
  }
  if (images && !images.every(isImagePart)) {
    throw new TypeError("toolReturn: each image must be { type: 'image', mediaType, data }.");
  }
  if (files && !files.every(isFilePart)) {
    throw new TypeError(
      "toolReturn: each file must be { type: 'file', mediaType, data }, with data in base64.",
    );
  }
  if (files) requireBase64('toolReturn', files);
  const result: ToolReturn = error
    ? { ...failure(error, UNSET_META, resultForLlm), origin }
    : {
        ok: true,
        origin: 'origin' in init ? origin : resultForLlm,
        resultForLlm: resultForLlm ?? renderValue(origin),
        meta: UNSET_META,
      };
  if (images?.length) result.images = images;
  if (files?.length) result.files = files;
  if (result.ok && init.data !== undefined) result.data = init.data;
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

/** A line for each issue. `whole` names the value that their paths point into. */
export function listIssues(issues: ToolIssue[], whole: string): string[] {
  return issues.map(
    ({ path, expected, received }) => `- ${path || whole}: expected ${expected}, got ${received}`,
  );
}

/** The sentence that tells a model that a failed call may have taken effect. */
export const OUTCOME_UNKNOWN = 'Its outcome is unknown: it may or may not have taken effect.';

export const CANCELLED_BEFORE_RUN = 'The call was cancelled before it ran.';

export const noSuchTool = (name: unknown) => `There is no tool named ${preview(name)}.`;

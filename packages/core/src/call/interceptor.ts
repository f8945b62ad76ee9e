import type { LoadedTool } from '../registry/loaded-tool';
import type { ObjectSchema } from '../schema/json-schema';
import type { ToolContext } from './context';
import type { ToolReturn } from './tool-return';

export interface ToolCall {
  readonly tool: LoadedTool;
  readonly callId: string | undefined;
  /** In `prepare`, the parsed JSON. In `intercept`, the validated value that `run` will get. */
  readonly arguments: unknown;
  readonly reason?: string | undefined;
  readonly context: ToolContext;
}

/** Runs everything inside the interceptor. It gives a promise, except under `callSync`. */
export type Next = (replacement?: ToolCall) => ToolReturn | Promise<ToolReturn>;

export interface ToolInterceptor {
  /** Returns the parameter schema that the model sees. Validation still uses the original. */
  advertise?(schema: ObjectSchema, tool: LoadedTool): ObjectSchema;
  /** Runs before validation, and may return a replacement for the call. */
  prepare?(call: ToolCall): ToolCall | void | Promise<ToolCall | void>;
  /** Wraps the validated call. It may run `next` once, again, or not at all. */
  intercept?(call: ToolCall, next: Next): ToolReturn | Promise<ToolReturn>;
}

export type Class<Instance = object> = new (...args: never[]) => Instance;

/** A class is built by the registry's `resolve`. */
export type InterceptorSource = ToolInterceptor | Class<ToolInterceptor>;

export function isInterceptor(value: unknown): value is ToolInterceptor {
  const { advertise, prepare, intercept } = Object(value) as ToolInterceptor;
  return [advertise, prepare, intercept].some((hook) => typeof hook === 'function');
}

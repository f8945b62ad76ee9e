import type { LazySignal } from '../support/abort';
import type { ObjectSchema } from '../types/json-schema';
import type { LoadedTool } from '../types/tool';
import type { ToolReturn } from '../types/tool-return';
import type { ServedCall, ToolContext } from './context';

/** A call as an interceptor sees it. */
export interface ToolCall {
  readonly tool: LoadedTool;
  readonly callId: string | undefined;
  /** In `prepare`, the parsed JSON. In `intercept`, the validated value that `run` will get. */
  readonly arguments: unknown;
  readonly reason?: string | undefined;
  readonly context: ToolContext;
  /** Set it in a replacement to say where the result's text is cut, after all interceptors. */
  readonly maxResultChars?: number | undefined;
  /** A person has approved this very call. A replacement cannot change it, nor the next two. */
  readonly approved?: boolean;
  /** Whether `approval_required` would reach a person. If not, answer with `denied`. */
  readonly canAskApproval?: boolean;
  /** The tool is a generator that has given a value by now, so running it again would repeat it. */
  readonly hasYielded?: boolean;
}

/**
 * What an interceptor may pass to `next`.
 *
 * A signal costs more than the rest of a call. A `LazySignal` is made only if the tool reads it,
 * and `call.context.canAbort` says whether the call's own signal is worth reading.
 */
export interface NextOptions {
  /**
   * Cancels what is inside, as the caller's own signal still does. `next` gives `aborted` as soon
   * as a real signal aborts. With a lazy one it goes on waiting for the tool.
   */
  signal?: AbortSignal | LazySignal | undefined;
  /**
   * For a guard that has judged the arguments. If an inner hook changes them, this `intercept` runs
   * again with the final ones, just before the tool. Adding a field that the schema does not name
   * is no change.
   */
  recheck?: boolean | undefined;
}

/** Runs everything inside the interceptor. It gives a promise, except under `callSync`. */
export type Next = (
  replacement?: ToolCall,
  options?: NextOptions,
) => ToolReturn | Promise<ToolReturn>;

/**
 * Hooks that wrap a tool's calls. An interceptor has one or more of them.
 *
 * `next` never rejects, since a failure is a result. A throw in `intercept` is `execution_failed`.
 * Arguments that are passed to `next` are neither validated again nor copied, so a tool that
 * changes its arguments changes them for the next attempt.
 *
 * For a generator, `next` covers the whole iteration and gives the last value. If `progress`
 * throws, that is logged and the value is held back.
 */
export interface ToolInterceptor {
  /** Says whether this caller may see and call the tool. Anything but `true` refuses. */
  allowsCaller?(deps: unknown, tool: LoadedTool): boolean | Promise<boolean>;
  /** @internal Asked in place of `allowsCaller` when there is a call to decide on. */
  allowsCall?(call: ServedCall): Promise<boolean>;
  /** Returns the parameter schema that the model sees. Validation still uses the original. */
  advertise?(schema: ObjectSchema, tool: LoadedTool): ObjectSchema;
  /** Runs before validation, and may return a replacement for the call. */
  prepare?(call: ToolCall): ToolCall | void | Promise<ToolCall | void>;
  /** Wraps the validated call. It may run `next` once, again, or not at all. */
  intercept?(call: ToolCall, next: Next): ToolReturn | Promise<ToolReturn>;
  /** Returns what the reader gets for a value of a generator, or `null` to hold it back. */
  progress?(
    result: ToolReturn,
    call: ToolCall,
  ): ToolReturn | null | void | Promise<ToolReturn | null | void>;
}

/** A class whose instances are of this type. */
export type Class<Instance = object> = new (...args: never[]) => Instance;

/** A class is built by the registry's `resolve`. */
export type InterceptorSource = ToolInterceptor | Class<ToolInterceptor>;

const HOOKS = ['allowsCaller', 'advertise', 'prepare', 'intercept', 'progress'] as const;

/** The interceptors that have each hook, outermost first. */
export type Hooks = Record<(typeof HOOKS)[number], readonly ToolInterceptor[]>;

export function isInterceptor(value: unknown): value is ToolInterceptor {
  return HOOKS.some((hook) => typeof (Object(value) as ToolInterceptor)[hook] === 'function');
}

export function sortByHook(interceptors: readonly ToolInterceptor[]): Hooks {
  const having = (hook: keyof Hooks) =>
    interceptors.filter((one) => typeof one[hook] === 'function');
  return {
    allowsCaller: having('allowsCaller'),
    advertise: having('advertise'),
    prepare: having('prepare'),
    intercept: having('intercept'),
    progress: having('progress'),
  };
}

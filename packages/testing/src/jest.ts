import type { ToolErrorCode } from '../../core/src';
import { resultMatchers } from './matchers';
import { portabilityMatchers, type PortabilityOptions } from './portability-matcher';

/** The types of the matchers. A failure shows the call, what the model would read, and any stack. */
export interface ToolMatchers<Result = void> {
  /** The result is `ok`. */
  toSucceed(): Result;
  /** Compares the value that the tool returned, as `toEqual` does. */
  toSucceedWith(origin: unknown): Result;
  /** `text` is looked for in what the model would read. */
  toFailWith(code: ToolErrorCode, text?: string | RegExp): Result;
  /** `path` is a field's name or a JSON Pointer. */
  toRejectArgument(path: string): Result;
  /** For a registry or a view: `checkTools` finds nothing that a provider would refuse. */
  toBePortable(options?: PortabilityOptions): Result;
}

declare global {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- Jest's types can only be extended so.
  namespace jest {
    // eslint-disable-next-line @typescript-eslint/no-empty-object-type
    interface Matchers<R> extends ToolMatchers<R> {}
  }
}

/** For `expect.extend`, where `expect` is not a global. */
export const toolMatchers = { ...resultMatchers, ...portabilityMatchers };

// Importing this entry in a Jest test is all the setup there is.
(globalThis as { expect?: { extend?(matchers: object): void } }).expect?.extend?.(toolMatchers);

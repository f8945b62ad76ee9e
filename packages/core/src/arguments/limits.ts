import { isExact } from '../support/numbers';
import { clip } from '../support/text';
import type { ToolErrorCode } from '../types/tool-return';

export interface ArgumentLimits {
  /** The most bytes of UTF-8 in one call's arguments. 4 MiB by default. */
  maxBytes: number;
  /** The most levels of objects and arrays. 64 by default. */
  maxDepth: number;
}

export const DEFAULT_LIMITS: ArgumentLimits = { maxBytes: 4 * 1024 * 1024, maxDepth: 64 };

/** Arguments that cannot be read. The message is written for the model. */
export class ArgumentFault extends Error {
  constructor(
    readonly code: ToolErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export const tooManyBytes = ({ maxBytes }: ArgumentLimits) =>
  new ArgumentFault('too_large', `The arguments are over ${maxBytes} bytes. Send less at a time.`);

export const tooDeep = ({ maxDepth }: ArgumentLimits) =>
  new ArgumentFault('too_large', `The arguments nest over ${maxDepth} levels deep. Flatten them.`);

export function requireExact(literal: string): void {
  if (isExact(literal)) return;
  throw new ArgumentFault(
    'invalid_arguments',
    `The number ${clip(literal, 40)} cannot be held exactly. If it is an id, send it as a string.`,
  );
}

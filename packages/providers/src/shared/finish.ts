import type { ModelReply } from '../../../core/src';
import type { ReadReply } from '../../../kit/src';

/** Gemini's words for a call that it kept back. Gateways pass them on inside their own. */
const UNREADABLE_CALL = /MALFORMED_FUNCTION_CALL|UNEXPECTED_TOOL_CALL/i;

export const blamesCall = (reason: ReadReply['reason']) => UNREADABLE_CALL.test(reason ?? '');

/** Marks a failure as the model's own mistake, so that a chain tells the model and asks again. */
export function markUnreadableCall(error: object): void {
  Object.defineProperty(error, 'isUnreadableCall', { value: true });
}

/** A reply that failed, or that ended without saying why. Nothing in it is used. */
export class IncompleteReplyError extends Error {
  override readonly name = 'IncompleteReplyError';
  readonly code = 'incomplete_reply';

  constructor(provider: string, reason: ReadReply['reason'], cause?: { message?: string } | null) {
    const how = reason ? `failed (${reason})` : 'ended with no finish reason';
    super(
      `The reply from ${provider} ${how}${cause?.message ? `: ${cause.message}` : '.'}`,
      cause ? { cause } : undefined,
    );
    if (blamesCall(reason)) markUnreadableCall(this);
  }
}

export function requireFinish(
  provider: string,
  { finish, reason }: Omit<ReadReply, 'calls'>,
  cause?: { message?: string } | null,
): NonNullable<ModelReply['finish']> {
  if (finish === undefined) throw new IncompleteReplyError(provider, reason, cause);
  return finish;
}

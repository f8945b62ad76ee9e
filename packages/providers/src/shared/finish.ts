import type { ModelReply } from '../../../core/src';
import type { ReadReply } from '../../../kit/src';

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

import { preview } from '../../../core/src';

/** A store refused to go on. Faults of the disk or the database are thrown as they came. */
export class StoreError extends Error {
  override readonly name = 'StoreError';

  constructor(
    readonly code: 'newer_format' | 'damaged' | 'lock_lost',
    message: string,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}

export function newerFormat(place: string, found: number, known: number): StoreError {
  return new StoreError(
    'newer_format',
    `${place} has format version ${found}, and this release reads up to ${known}. Upgrade toolwright.`,
  );
}

export function lockLost(conversationId: string): StoreError {
  return new StoreError(
    'lock_lost',
    `This run no longer holds the conversation ${preview(conversationId)}, so nothing was written. ` +
      `It gave no sign of life for longer than leaseMs, and another run took over.`,
  );
}

export function leaseRunningOut(conversationId: string): StoreError {
  return new StoreError(
    'lock_lost',
    `This run could not renew its hold on the conversation ${preview(conversationId)}, so it was ` +
      `stopped. The store did not answer within leaseMs, or another run had taken over.`,
  );
}

/** The `code` of a system or database error. */
export function codeOf(error: unknown): unknown {
  return (Object(error) as { code?: unknown }).code;
}

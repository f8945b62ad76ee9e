import { clip, messageOf } from '../../../core/src';

const MAX_CAUSE_CHARS = 2000;
const MAX_DEPTH = 5;
const SYSTEM_CODE = /^(E[A-Z]|UND_ERR_|CERT_)[A-Z_]{2,40}$/;

/**
 * Why a turn failed: the error's message, with the system's code from beneath a "fetch failed".
 * The messages of inner errors are left out, since the outer one may be there to hide them.
 */
export function storedCause(error: unknown): string {
  const message = clip(messageOf(error), MAX_CAUSE_CHARS);
  const code = systemCodeBeneath(error);
  return code === undefined || message.includes(code) ? message : `${message} (${code})`;
}

function systemCodeBeneath(error: unknown): string | undefined {
  let inner = Object(error) as { code?: unknown; cause?: unknown };
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    inner = Object(inner.cause) as typeof inner;
    if (typeof inner.code === 'string' && SYSTEM_CODE.test(inner.code)) return inner.code;
  }
  return undefined;
}

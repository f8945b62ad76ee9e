import { checkRange, type Guard, guard, invocationOf } from './guard';

/** Keeps the head and the tail of a result longer than `limit`. The innermost setting wins. */
export function MaxResultChars(limit: number): Guard {
  checkRange('@MaxResultChars', limit, 1);
  return guard('MaxResultChars', {
    // The cut itself comes last, so that other interceptors see, and can redact, the whole text.
    prepare(call) {
      invocationOf(call).maxResultChars = limit;
    },
  });
}

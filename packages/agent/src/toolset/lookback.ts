import type { IntermediateResult } from '../../../core/src';
import type { Past } from '../trace/texts';

/** What the tools that look back may read, and how much of it a request has room for. */
export interface Lookback {
  past: Past;
  pageChars: number;
}

export const MAX_PAGE_CHARS = 50_000;

/** Of each running chain with a bound, by its `intermediate`. */
export const lookbacks = new WeakMap<IntermediateResult, () => Lookback>();

export function lookbackOf(intermediate: IntermediateResult): Lookback {
  return (
    lookbacks.get(intermediate)?.() ?? { past: intermediate.context, pageChars: MAX_PAGE_CHARS }
  );
}

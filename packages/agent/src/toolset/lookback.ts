import type { IntermediateResult, MaybePromise, Message } from '../../../core/src';
import type { Past } from '../trace/texts';

/** What the tools that look back may read, and how much of it a request has room for. */
export interface Lookback {
  past: Past;
  pageChars: number;
  recallOlder?: (() => Promise<Message[]>) | undefined;
}

export const MAX_PAGE_CHARS = 50_000;

/** Of each running chain with a bound, by its `intermediate`. */
export const lookbacks = new WeakMap<IntermediateResult, () => Lookback>();

export function lookbackOf(intermediate: IntermediateResult): Lookback {
  return (
    lookbacks.get(intermediate)?.() ?? { past: intermediate.context, pageChars: MAX_PAGE_CHARS }
  );
}

/** With the turns that were not recalled for this run. */
export function wholePast({ past, recallOlder }: Lookback): MaybePromise<Past> {
  if (!recallOlder) return past;
  return recallOlder().then((older) => ({
    ...past,
    conversation: [...older, ...past.conversation],
  }));
}

import type { IntermediateTrace, Message } from '../../../../core/src';
import { traceOf } from '../../trace/record';
import { type Fold, isStub, keyOf, type Section } from './entry';

/**
 * How the earlier turns stood when room was last made among them. It is stored on the trace of the
 * turn that made it, so that later turns send the same text, and pay for no summary twice.
 */
export interface Mark {
  version: 1;
  /** The id of the conversation's last message then. */
  last: string;
  /** The entries that were left of the turns up to `last`, and the turns that those are of. */
  kept: string[];
  turns: string[];
  /** The ids of their messages that were stubs. */
  stubs: string[];
  fold: Fold;
}

/** By the settings that shape a fold, since the chains of one conversation may differ in those. */
type MarkedTrace = IntermediateTrace & { folds?: Record<string, Mark> };

export function markOf({ entries, fold }: Section, last: string): Mark {
  return {
    version: 1,
    last,
    kept: entries.map(keyOf),
    turns: [...new Set(entries.map(({ group }) => group))],
    stubs: entries.flatMap(({ shown }) => shown.filter(isStub).map(({ id }) => id)),
    fold,
  };
}

export function storeMark(trace: IntermediateTrace | undefined, key: string, mark: Mark): void {
  const marked = trace as MarkedTrace | undefined;
  if (marked) marked.folds = { ...marked.folds, [key]: mark };
}

export function latestMark(
  current: IntermediateTrace | undefined,
  conversation: readonly Message[],
  key: string,
): Mark | undefined {
  const on = (trace: MarkedTrace | undefined) => {
    const mark = trace?.folds?.[key];
    return mark?.version === 1 ? mark : undefined;
  };
  const holder = conversation.findLast((message) => on(traceOf(message)));
  return on(current) ?? (holder && on(traceOf(holder)));
}

import type { Message, Retention } from '../../../../core/src';
import { callsOf, kwargOf } from '../../trace/record';

/** One message and the results that answer it. It is kept or folded as a whole. */
export interface Entry {
  /** `said` is a message of the conversation, and `pinned` a result kept from an earlier turn. */
  kind: 'said' | 'pinned' | 'trace' | 'live' | 'prompt';
  /** The id of the message that began its turn. */
  group: string;
  /** As they were before anything was left out. */
  source: Message[];
  /** One for each of `source`. */
  shown: Message[];
  chars: number;
  /** The first think that showed it, if it is of this run. */
  think?: number | undefined;
}

/** What stands for the entries that have left. */
export interface Fold {
  /** Of turns, or of steps. */
  count: number;
  /** The index, of the newest only. */
  lines: string[];
  summary?: string | undefined;
}

/** The turns before the input, or the work after it. */
export interface Section {
  unit: 'turns' | 'steps';
  entries: Entry[];
  fold: Fold;
  /** The fold as it is sent. */
  note?: Message | undefined;
  /** Folded since the last summary. */
  unsummarized: Entry[];
}

export const emptySection = (unit: Section['unit']): Section => ({
  unit,
  entries: [],
  fold: { count: 0, lines: [] },
  unsummarized: [],
});

/** How many characters a message takes in a request of one family. */
export type Measure = (message: Message) => number;

export const charsOf = (entries: readonly Entry[]): number =>
  entries.reduce((sum, { chars }) => sum + chars, 0);

export const measureAll = (messages: readonly Message[], measure: Measure): number =>
  messages.reduce((sum, message) => sum + measure(message), 0);

export const keyOf = ({ shown }: Entry): string => shown[0]?.id ?? '';

export const isStub = (message: Message): boolean => kwargOf(message, 'reduced') === 'stub';

/** The order in which results go. */
export const RANK = { expired: 0, plain: 1, retained: 2, always: 3 } as const;

export type RetentionOf = (toolName: string) => Retention | undefined;

/** The rank of each of an entry's messages, at the think numbered `think`. */
export function ranksOf(entry: Entry, think: number, retentionOf: RetentionOf): number[] {
  const [head] = entry.shown as [Message];
  return entry.shown.map((message, at) => {
    if (isStub(message)) return RANK.plain;
    // A system message in the conversation is the application's, as a prompt is.
    if (entry.kind === 'said' && message.role === 'system') return RANK.always;
    const call = callsOf(head)[at - 1];
    const retention = call && message.role === 'tool' && !message.isError && retentionOf(call.name);
    if (retention === 'always') return RANK.always;
    if (typeof retention !== 'number') return RANK.plain;
    return think < (entry.think ?? -Infinity) + retention ? RANK.retained : RANK.expired;
  });
}

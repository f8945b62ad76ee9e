import type { Content, MaybePromise, Message } from '../../../core/src';
import type { FalseHints } from '../trace/hints';

/** The rendered text of each position that has any. */
export type Prompts = Record<string, Content | undefined>;

/** All that one request is built from. Building it changes none of this. */
export interface Sources {
  prompts: Prompts;
  conversation: readonly Message[];
  input: Message;
  /** The journal's view: this run's exchanges, as its tools have left them. */
  live: readonly Message[];
  /** No tool has asked for the view, so it has only grown since the last request. */
  isLiveUntouched: boolean;
  /** The ids of the messages whose traces this run has expanded. */
  expanded: readonly string[];
  /** What this request must not say, as it names a tool that is not on offer. */
  hints: FalseHints;
}

export interface TranscriptOptions {
  /** Positions, and the slots `conversation`, `input`, `trace` and `live`. */
  order: readonly string[];
  /** Zero when traces are not injected. */
  maxTraceChars: number;
}

/** Lays out the requests of one run. */
export interface Transcript {
  /** The messages of the next request, in a list that the model may keep. */
  next(sources: Sources): MaybePromise<Message[]>;
  /** JSON from which a resumed run goes on to send the same bytes. */
  save(): unknown;
}

import type {
  AbortScope,
  IntermediateTrace,
  Message,
  ToolView,
  WebSource,
} from '../../../core/src';
import type { CallIds } from '../trace/call-ids';
import type { Decisions } from './decisions';
import type { Emit } from './events';
import type { RunWatcher } from './watcher';

/** What all the chains of one run share. */
export interface RunScope {
  readonly deps: unknown;
  readonly locale: string | undefined;
  readonly conversation: Message[];
  /** Reads the turns before `conversation`, if the store may have more than was recalled. */
  readonly recallOlder: (() => Promise<Message[]>) | undefined;
  /** That of the run's own input. A parallel branch works on a copy of it. */
  readonly rootTrace: IntermediateTrace | undefined;
  readonly conversationId: string | undefined;
  readonly additionalInfo: Map<string, unknown>;
  /** One for the whole run, so that an interrupt anywhere stops all of it. */
  readonly cancellation: AbortScope;
  /** Those of the whole conversation, so that an id names one call for `read_result` and a reviewer. */
  readonly callIds: CallIds;
  readonly decisions: Decisions;
  /** The pause that is resumed has calls with no decision. */
  readonly othersWait: boolean;
  /** Reports the end of a call that waited, unless the pause turns out to be still open. */
  readonly unlessReopened: (report: () => void) => void;
  /** Each chain that pauses leaves here what to do if the whole run then ends without a pause. */
  readonly onLapse: (() => void)[];
  /** What the providers' own searches have found, by address. */
  readonly sources: Map<string, WebSource>;
  readonly emit: Emit | undefined;
  /** Saves a record durably. Nothing goes on until it has. */
  readonly saveStep: ((record: Message) => Promise<void>) | undefined;
  readonly watcher: RunWatcher | undefined;
  /** Tools that every chain of the run is given. */
  readonly sharedTools: ToolView | undefined;
  /** The ids of the messages whose traces this run has expanded, the latest first. */
  expanded: readonly string[];
}

/** Whose run it is, for the audit. */
export type Caller = Pick<RunScope, 'deps' | 'conversationId'>;

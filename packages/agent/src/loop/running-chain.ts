import type { Message, Usage } from '../../../core/src';
import type { RunScope } from '../run/scope';
import type { RunSpan } from '../run/span';
import type { Intermediate } from './intermediate';
import type { Journal } from './journal';

/** A run of one chain, as its calls need it. */
export interface RunningChain {
  readonly input: Message;
  readonly scope: RunScope;
  readonly span: RunSpan;
  readonly journal: Journal;
  readonly intermediate: Intermediate;
  readonly usage: Usage;
  readonly showsTraces: boolean;
  spend(usage: Partial<Usage> | undefined): void;
}

import type { IntermediateResult, Message, Usage } from '../../../core/src';
import type { RunScope } from '../run/scope';
import type { RunSpan } from '../run/span';
import type { Journal } from './journal';

/** A run of one chain, as its calls need it. */
export interface RunningChain {
  readonly input: Message;
  readonly scope: RunScope;
  readonly span: RunSpan;
  readonly journal: Journal;
  readonly intermediate: IntermediateResult;
  readonly usage: Usage;
  readonly showsTraces: boolean;
}

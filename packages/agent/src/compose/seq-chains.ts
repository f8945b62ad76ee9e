import { warnOfUnknownOptions } from '../../../core/src';
import type { Runnable } from '../run/runnable';
import { CONTAINER_OPTIONS, type ContainerOptions } from './chain-group';
import { Container, type ContainerMove, type ContainerStep } from './container';

/** How a `SeqChains` is made. Each chain sees the work of the earlier ones. */
export interface SeqChainsOptions<Deps, Value> extends ContainerOptions<Deps> {
  /** The last one's `value` is the sequence's. */
  chains: readonly [...Runnable<Deps>[], Runnable<Deps, Value>] | readonly Runnable<Deps>[];
}

/** Runs chains one after another, each on the output of the last, until one does not succeed. */
export class SeqChains<Deps = unknown, Value = unknown> extends Container<Deps, unknown, Value> {
  /** @internal */
  override readonly kind = 'sequence';

  constructor(options: SeqChainsOptions<Deps, Value>) {
    super(options);
    if (new.target === SeqChains) warnOfUnknownOptions('SeqChains', options, CONTAINER_OPTIONS);
  }

  protected nextMove({ index, last }: ContainerStep<Deps>): ContainerMove<Deps> {
    const chain = this.chains[index];
    if (chain === undefined || last?.state === 'failed') return undefined;
    // A chain that was stopped may have said nothing, and its work is in the trace.
    return { chain, input: last?.stoppedBy && !last.output ? undefined : last?.output };
  }
}

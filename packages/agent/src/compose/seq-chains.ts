import { warnOfUnknownOptions } from '../../../core/src';
import { CONTAINER_OPTIONS, type ContainerOptions } from './chain-group';
import { Container, type ContainerMove, type ContainerStep } from './container';

/** Runs chains one after another, each on the output of the last, until one does not succeed. */
export class SeqChains<Deps = unknown> extends Container<Deps> {
  /** @internal */
  override readonly kind = 'sequence';

  constructor(options: ContainerOptions<Deps>) {
    super(options);
    if (new.target === SeqChains) warnOfUnknownOptions('SeqChains', options, CONTAINER_OPTIONS);
  }

  protected nextMove({ index, last }: ContainerStep<Deps>): ContainerMove<Deps> {
    const chain = this.chains[index];
    if (chain === undefined || last?.state === 'failed') return undefined;
    return { chain, input: last?.output };
  }
}

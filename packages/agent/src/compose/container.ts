import type { SpanAttributes } from '../../../core/src';
import { Runnable, type RunnableOptions } from '../run/runnable';
import { checkChains } from '../toolset/sub-chains';

export interface ContainerOptions<Deps> extends RunnableOptions {
  chains: readonly Runnable<Deps>[];
}

/** Arranges chains, and has no model of its own. */
export abstract class Container<Deps> extends Runnable<Deps> {
  /** @internal */
  protected readonly chains: readonly Runnable<Deps>[];

  /** @internal */
  constructor(kind: string, options: ContainerOptions<Deps>) {
    super(kind, options);
    this.chains = checkChains(this.name, options.chains);
  }

  /** @internal The conventions require a provider, so the first child's stands in. */
  override modelAttributes(): SpanAttributes {
    const key = 'gen_ai.provider.name';
    return { [key]: this.chains[0]?.modelAttributes()[key] };
  }
}

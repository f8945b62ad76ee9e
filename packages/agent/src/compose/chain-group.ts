import type { SpanAttributes } from '../../../core/src';
import { checkChains } from '../run/children';
import { Runnable, RUNNABLE_OPTIONS, type RunnableOptions } from '../run/runnable';

/**
 * How a container is made. Its children share `deps`, the signal, the conversation and
 * `additionalInfo`, and inherit the input's `additionalKwargs`. Their usage is summed.
 */
export interface ContainerOptions<Deps> extends RunnableOptions {
  chains: readonly Runnable<Deps>[];
}

export const CONTAINER_OPTIONS = [...RUNNABLE_OPTIONS, 'chains'];

/** Arranges chains, and has no model of its own. */
export abstract class ChainGroup<Deps, Value = unknown> extends Runnable<Deps, Value> {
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

import type { Runnable } from '../run/runnable';
import { Chain, type ChainOptions } from '../loop/chain';
import { checkChains, toSubChains } from '../toolset/sub-chains';

export interface DCChainsOptions<Deps> extends ChainOptions<Deps> {
  chains: readonly Runnable<Deps>[];
}

/** Divide and conquer: a planner is offered each sub-chain as a tool, and they share one trace. */
export class DCChains<Deps = unknown> extends Chain<Deps> {
  constructor(options: DCChainsOptions<Deps>) {
    super(options);
    this.setup.subChains = toSubChains(checkChains(this.name, options.chains));
  }
}

import { warnOfUnknownOptions } from '../../../core/src';
import { Chain, CHAIN_OPTIONS, type ChainOptions, loggerOf } from '../loop/chain';
import { checkChains } from '../run/children';
import type { Runnable } from '../run/runnable';
import { toSubChains } from '../toolset/sub-chains';

export interface DCChainsOptions<Deps> extends ChainOptions<Deps> {
  chains: readonly Runnable<Deps>[];
}

export const DC_CHAINS_OPTIONS = [...CHAIN_OPTIONS, 'chains'];

/** Divide and conquer: a planner is offered each sub-chain as a tool, and they share one trace. */
export class DCChains<Deps = unknown> extends Chain<Deps> {
  constructor(options: DCChainsOptions<Deps>) {
    super(options);
    this.setup.subChains = toSubChains(checkChains(this.name, options.chains));
    if (new.target !== DCChains) return;
    warnOfUnknownOptions('DCChains', options, DC_CHAINS_OPTIONS, loggerOf(options));
  }
}

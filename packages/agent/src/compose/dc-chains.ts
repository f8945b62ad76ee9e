import { warnOfUnknownOptions } from '../../../core/src';
import { Chain, CHAIN_OPTIONS, type ChainOptions, loggerOf } from '../loop/chain';
import { checkChains } from '../run/children';
import type { Runnable } from '../run/runnable';
import { checkNoFinalAnswer } from '../toolset/final-answer';
import { toSubChains } from '../toolset/sub-chains';

/** How a `DCChains` is made: a chain's options for the planner, and its sub-chains. */
export interface DCChainsOptions<Deps, Output = unknown> extends ChainOptions<Deps, Output> {
  /**
   * Each is a tool that takes `{ task }`. Those of one reply run in order. One that fails is an
   * error result, which the planner's `formatError` words.
   */
  chains: readonly Runnable<Deps>[];
}

export const DC_CHAINS_OPTIONS = [...CHAIN_OPTIONS, 'chains'];

/** Divide and conquer: a planner is offered each sub-chain as a tool, and they share one trace. */
export class DCChains<Deps = unknown, const Output = unknown> extends Chain<Deps, Output> {
  constructor(options: DCChainsOptions<Deps, Output>) {
    super(options);
    this.setup.subChains = toSubChains(checkChains(this.name, options.chains));
    if (this.setup.finalAnswer) checkNoFinalAnswer(this.name, this.setup.subChains.tools);
    if (new.target !== DCChains) return;
    warnOfUnknownOptions('DCChains', options, DC_CHAINS_OPTIONS, loggerOf(options));
  }
}

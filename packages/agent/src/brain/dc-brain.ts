import { ToolRegistry, warnOfUnknownOptions } from '../../../core/src';
import { DC_CHAINS_OPTIONS, DCChains, type DCChainsOptions } from '../compose/dc-chains';
import type { OutputValue } from '../loop/chain';
import { ExpandContextTool } from '../toolset/expand-context';
import { ReadResultTool } from '../toolset/read-result';
import { Brain, BRAIN_OPTIONS, type BrainOptions } from './brain';

/** How a `DCBrain` is made: the options of a brain and of its planner. */
export type DCBrainOptions<Deps, Output = unknown> = Omit<BrainOptions<Deps>, 'chain'> &
  Omit<DCChainsOptions<Deps, Output>, 'name'> & {
    /** The planner's name. `planner` by default. */
    name?: string;
  };

/** A brain over `DCChains`. The planner and every sub-chain can look back through the trace. */
export class DCBrain<Deps = unknown, const Output = unknown> extends Brain<
  Deps,
  OutputValue<Output>
> {
  constructor(options: DCBrainOptions<Deps, Output>) {
    const name = options.name ?? 'planner';
    const chain = new DCChains({ ...only(DC_CHAINS_OPTIONS, options), name });
    super({ ...only(BRAIN_OPTIONS, options), chain });
    if (new.target === DCBrain) {
      const known = [...DC_CHAINS_OPTIONS, ...BRAIN_OPTIONS];
      warnOfUnknownOptions('DCBrain', options, known, options.logger);
    }
    this.sharedTools = new ToolRegistry().register([ExpandContextTool, ReadResultTool]);
  }
}

function only<Options extends object>(names: readonly string[], options: Options): Options {
  const entries = Object.entries(options).filter(([name]) => names.includes(name));
  return Object.fromEntries(entries) as Options;
}

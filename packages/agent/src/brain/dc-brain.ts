import { ToolRegistry } from '../../../core/src';
import { DCChains, type DCChainsOptions } from '../compose/dc-chains';
import { ExpandContextTool } from '../toolset/expand-context';
import { ReadResultTool } from '../toolset/read-result';
import { Brain, type BrainOptions } from './brain';

export type DCBrainOptions<Deps> = Omit<BrainOptions<Deps>, 'chain'> &
  Omit<DCChainsOptions<Deps>, 'name'> & {
    /** The planner's name. `planner` by default. */
    name?: string;
  };

/** A brain over `DCChains`. The planner and every sub-chain can look back through the trace. */
export class DCBrain<Deps = unknown> extends Brain<Deps> {
  constructor(options: DCBrainOptions<Deps>) {
    const { description, llm, tools, maxThinkTimes, chains } = options;
    const name = options.name ?? 'planner';
    const chain = new DCChains({ name, description, llm, tools, maxThinkTimes, chains });
    super({ ...options, chain });
    this.sharedTools = new ToolRegistry().register([ExpandContextTool, ReadResultTool]);
  }
}

import {
  type ModelFormat,
  type ModelToolCall,
  remember,
  type ToolSchema,
  type WireTools,
} from '../../../core/src';
import type { WireFormat } from '../../../kit/src';

/** A request's tools in one format, and the way back from a call of them. */
export interface Toolbox<Format extends ModelFormat> {
  wire: WireTools[Format];
  restore(call: ModelToolCall): ModelToolCall;
}

/** Converts each array of tools once. */
export function toolboxes<Format extends ModelFormat>(
  format: WireFormat<Format>,
  strict: boolean,
  adapt: (tools: readonly ToolSchema[]) => WireTools[Format] = (tools) =>
    format.writeTools(tools, { strict }),
): (tools: readonly ToolSchema[]) => Toolbox<Format> {
  const cache = new WeakMap<readonly ToolSchema[], Toolbox<Format>>();

  const create = (tools: readonly ToolSchema[]): Toolbox<Format> => {
    const byWireName = new Map(tools.map((tool) => [format.writeName(tool.name), tool]));
    return {
      wire: adapt(tools),
      restore(call) {
        const tool = byWireName.get(call.name);
        if (tool === undefined) return call;
        const args = strict ? format.dropAbsentNulls(tool, call.arguments) : call.arguments;
        return { ...call, name: tool.name, arguments: args };
      },
    };
  };
  return (tools) =>
    Object.isFrozen(tools) ? remember(cache, tools, () => create(tools)) : create(tools);
}

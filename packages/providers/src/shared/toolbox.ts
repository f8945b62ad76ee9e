import {
  dropAbsentNulls,
  type ModelFormat,
  type ModelToolCall,
  remember,
  type ToolSchema,
  toWireTools,
  wireName,
  type WireTools,
} from '../../../core/src';

/** A request's tools in one format, and the way back from a call of them. */
export interface Toolbox<Format extends ModelFormat> {
  wire: WireTools[Format];
  restore(call: ModelToolCall): ModelToolCall;
}

/** Converts each array of tools once. */
export function toolboxes<Format extends ModelFormat>(
  format: Format,
  strict: boolean,
  adapt: (tools: readonly ToolSchema[]) => WireTools[Format] = (tools) =>
    toWireTools(format, tools, { strict }),
): (tools: readonly ToolSchema[]) => Toolbox<Format> {
  const cache = new WeakMap<readonly ToolSchema[], Toolbox<Format>>();
  // Only OpenAI's strict mode makes the model send null for a field that it would leave out.
  const sendsNulls = strict && format.startsWith('openai');

  const create = (tools: readonly ToolSchema[]): Toolbox<Format> => {
    const byWireName = new Map(tools.map((tool) => [wireName(tool.name, format), tool]));
    return {
      wire: adapt(tools),
      restore(call) {
        const tool = byWireName.get(call.name);
        if (tool === undefined) return call;
        const args = sendsNulls ? dropAbsentNulls(tool.parameters, call.arguments) : call.arguments;
        return { ...call, name: tool.name, arguments: args };
      },
    };
  };
  return (tools) =>
    Object.isFrozen(tools) ? remember(cache, tools, () => create(tools)) : create(tools);
}

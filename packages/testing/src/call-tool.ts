import {
  type CallContext,
  type LoadedTool,
  loadTool,
  optionsOf,
  type ToolReturn,
  type ToolSource,
  type TypedSource,
} from '../../core/src';

export interface CallToolContext extends CallContext {
  /** Which tool to call, from a class that has several. */
  name?: string;
}

/**
 * Calls one tool as a model would: loaded with every check, then validated and intercepted.
 * A failed call is a result, not an exception.
 */
export function callTool<Origin>(
  source: TypedSource<Origin>,
  args?: unknown,
  context?: CallToolContext,
): Promise<ToolReturn<Origin>>;
export function callTool(
  source: ToolSource,
  args?: unknown,
  context?: CallToolContext,
): Promise<ToolReturn>;
export async function callTool(
  source: ToolSource,
  args?: unknown,
  context: CallToolContext = {},
): Promise<ToolReturn> {
  // Loading a registry's tool afresh would leave that registry's guards and settings behind.
  const tool = isLoadedTool(source) ? source : loadTool(source, { name: context.name });
  return tool.answer(args, optionsOf(context));
}

function isLoadedTool(source: ToolSource): source is LoadedTool {
  return 'paramsJsonSchema' in Object(source) && 'answer' in source;
}

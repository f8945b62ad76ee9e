import {
  type CallContext,
  type LoadedTool,
  loadTool,
  optionsOf,
  type ToolReturn,
  type ToolSource,
  type TypedSource,
} from '../../core/src';

/** What a call is given besides its arguments, such as `deps` and `approved`. */
export interface CallToolContext extends CallContext {
  /** Which tool to call, from a class that has several. */
  name?: string;
}

/**
 * Calls one tool as a model would: loaded with every check, then validated and intercepted.
 * A failed call is a result, not an exception. `source` is whatever `register` takes, and `args`
 * is a value, or JSON text for an object root.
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
  return toolOf(source, context.name).answer(args, optionsOf(context));
}

/** Loading a registry's tool afresh would leave that registry's guards and settings behind. */
export function toolOf(source: ToolSource, name: string | undefined): LoadedTool {
  return isLoadedTool(source) ? source : loadTool(source, { name });
}

function isLoadedTool(source: ToolSource): source is LoadedTool {
  return 'paramsJsonSchema' in Object(source) && 'answer' in source;
}

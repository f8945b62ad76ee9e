import {
  type CallContext,
  loadTool,
  optionsOf,
  type ToolReturn,
  type ToolSource,
} from '../../core/src';

export interface CallToolContext extends CallContext {
  /** Which tool to call, from a class that has several. */
  name?: string;
}

/**
 * Calls one tool as a model would: loaded with every check, then validated and intercepted.
 * A failed call is a result, not an exception.
 */
export async function callTool(
  source: ToolSource,
  args?: unknown,
  context: CallToolContext = {},
): Promise<ToolReturn> {
  return loadTool(source, { name: context.name }).answer(args, optionsOf(context));
}

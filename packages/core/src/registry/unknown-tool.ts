import { failure, type ToolFailure } from '../call/tool-return';
import { suggestNames } from '../support/suggest';
import { preview } from '../support/text';

/** A call as a model makes it. */
export interface ToolCallRequest {
  id?: string | undefined;
  name: string;
  /** JSON text, or a parsed value. */
  arguments?: unknown;
}

export function unknownTool(request: ToolCallRequest, available: readonly string[]): ToolFailure {
  const { id, name, arguments: args } = Object(request) as Partial<ToolCallRequest>;
  const toolName = typeof name === 'string' ? name : '';
  const message = `There is no tool named ${preview(name)}.${suggestNames(toolName, available)}`;
  return failure({ code: 'unknown_tool', message }, { toolName, callId: id, arguments: args });
}

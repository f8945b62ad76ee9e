import { audit } from '../call/audit';
import type { CallSettings } from '../call/target';
import { failure, noSuchTool } from '../call/tool-return';
import { suggestNames } from '../support/suggest';
import type { ToolCallRequest } from '../types/model';
import type { CallContext } from '../types/tool';
import type { ToolFailure } from '../types/tool-return';

/** The answer to a name that is not among `available`, with the nearest that are. */
export function unknownTool(
  request: ToolCallRequest,
  available: readonly string[],
  code: 'unknown_tool' | 'forbidden' = 'unknown_tool',
): ToolFailure {
  const { id, name, arguments: args } = Object(request) as Partial<ToolCallRequest>;
  const toolName = typeof name === 'string' ? name : '';
  const message = noSuchTool(name) + suggestNames(toolName, available);
  return failure({ code, message }, { toolName, callId: id, arguments: args });
}

/** The same for a program. It names no other tool, as a model may come to read the error. */
export function refuseUnknown(
  request: ToolCallRequest,
  settings: CallSettings | undefined,
  options: CallContext,
): ToolFailure {
  const result = unknownTool(request, []);
  if (settings) audit(settings, result, options);
  return result;
}

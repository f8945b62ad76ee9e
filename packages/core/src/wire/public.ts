// Each function loads its module when first called, so that importing the package stays quick.
import type { ToolReturn } from '../types/tool-return';
import type { ToolCallRequest } from '../types/model';
import type { ModelFormat } from './shapes';
import type { WireResponses } from './replies';
import type { WireResults } from './results';

/**
 * The calls in a vendor's response, for `registry.callAll`. If the reply was cut off or refused,
 * each gets an `invalid_json` result there and none runs.
 */
export function parseToolCalls<Format extends ModelFormat>(
  format: Format,
  response: WireResponses[Format],
): ToolCallRequest[] {
  return (require('./replies') as typeof import('./replies')).parseToolCalls(format, response);
}

/** The messages that answer a reply's calls. Append them straight after that reply. */
export function toResultMessages<Format extends ModelFormat>(
  format: Format,
  results: readonly ToolReturn[],
): WireResults[Format] {
  return (require('./results') as typeof import('./results')).toResultMessages(format, results);
}

// Each function loads its module when first called, so that importing the package stays quick.
import type { ToolReturn } from '../call/tool-return';
import type { ToolCallRequest } from '../registry/unknown-tool';
import type { ToolView } from '../registry/view';
import type { CheckToolsOptions, ToolCheck } from './check-tools';
import type { ModelFormat } from './formats';
import type { WireResponses } from './replies';
import type { WireResults } from './results';

export type { CheckToolsOptions, ToolCheck, ToolFinding } from './check-tools';
export type { SchemaFormat, ToolSchema } from './formats';

/** Says, offline, what each provider would refuse or lose of these tools, and how to fix it. */
export function checkTools(registry: ToolView<never>, options?: CheckToolsOptions): ToolCheck {
  return (require('./check-tools') as typeof import('./check-tools')).checkTools(registry, options);
}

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

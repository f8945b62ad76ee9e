import type { CheckToolsOptions, ToolCheck } from './check-tools';
import type { ToolView } from './view';

/** Says, offline, what each provider would refuse or lose of these tools, and how to fix it. */
export function checkTools(registry: ToolView<never>, options?: CheckToolsOptions): ToolCheck {
  // Loaded when first called, so that importing the package stays quick.
  return (require('./check-tools') as typeof import('./check-tools')).checkTools(registry, options);
}

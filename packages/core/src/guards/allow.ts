import type { LoadedTool } from '../types/tool';
import { checkFunction, type Guard, guard } from './guard';

/**
 * Hides the tool from callers for whom `rule` does not give `true`, and refuses their calls. All
 * the rules on a tool must pass, those of a parent class included.
 */
export function Allow<Deps = unknown>(
  rule: (deps: Deps, tool: LoadedTool) => boolean | Promise<boolean>,
): Guard {
  checkFunction('@Allow', rule, "the caller's deps");
  // It has no kind, so a subclass's rule does not take the place of its parent's.
  return guard(undefined, { allowsCaller: (deps, tool) => rule(deps as Deps, tool) });
}

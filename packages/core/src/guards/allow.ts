import type { LoadedTool } from '../types/tool';
import { checkFunction, type Guard, guard } from './guard';

/**
 * Hides the tool from callers for whom `rule` does not give `true`, and refuses their calls. All
 * the rules on a tool must pass, those of a parent class included.
 *
 * A rule that throws refuses, and is logged. For a rule with dependencies of its own, write an
 * interceptor class with an `allowsCaller` method.
 *
 * @example
 * ```ts
 * import { Allow, Tool, ToolRegistry } from 'toolwright';
 *
 * @Tool({ description: 'Closes the shop.' })
 * @Allow<{ role: string }>(({ role }) => role === 'owner')
 * class CloseShop {
 *   run() {}
 * }
 *
 * const registry = new ToolRegistry().register(CloseShop);
 * const result = await registry.call({ name: 'close_shop' }, { deps: { role: 'clerk' } });
 * console.log(result.error?.code); // => forbidden
 * ```
 */
export function Allow<Deps = unknown>(
  rule: (deps: Deps, tool: LoadedTool) => boolean | Promise<boolean>,
): Guard {
  checkFunction('@Allow', rule, "the caller's deps");
  // It has no kind, so a subclass's rule does not take the place of its parent's.
  return guard(undefined, { allowsCaller: (deps, tool) => rule(deps as Deps, tool) });
}

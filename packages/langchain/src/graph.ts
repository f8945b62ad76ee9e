// LangGraph runs a node again from its start after an `interrupt`. These read what it puts in a
// run's configuration for its own `interrupt` and `task`, so that it need not be a dependency.
import type { ToolReturn } from '../../core/src';

type Held = ToolReturn['meta'];

interface GraphKeys {
  __pregel_scratchpad?: { resume?: unknown[]; nullResume?: unknown };
  __pregel_call?: (work: () => Held, name: string, input: [], options: object) => Promise<Held>;
}

/** Whether this node is running again, with an answer to its `interrupt`. */
export function isResuming({ configurable }: { configurable?: GraphKeys }): boolean {
  const { resume = [], nullResume } = configurable?.__pregel_scratchpad ?? {};
  return resume.length > 0 || nullResume !== undefined;
}

/** The call as it was first held, which a graph keeps in its checkpoint as a task's result. */
export async function firstHeld(held: Held, config: { configurable?: GraphKeys }): Promise<Held> {
  const task = config.configurable?.__pregel_call;
  return task ? task(() => held, 'toolwright_approval', [], {}) : held;
}

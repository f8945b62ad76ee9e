import { remember } from '../../../core/src';
import type { Fault } from './judge';
import type { CallPlace, Group, Section } from './report';

/** Counts calls, and groups their faults by tool and cause. */
export class Tally {
  #checked = 0;
  #broken = 0;
  readonly #groups = new Map<string, Group>();

  /** `maxListed` is how many of a group's calls are kept by name. */
  constructor(private readonly maxListed: number) {}

  add(toolName: string, place: CallPlace, faults: readonly Fault[]): void {
    this.#checked++;
    if (faults.length > 0) this.#broken++;
    const joined = new Set<Group>();
    for (const { code, message, received } of faults) {
      const empty = (): Group => ({ toolName, code, message, count: 0, calls: [] });
      const group = remember(this.#groups, JSON.stringify([toolName, code, message]), empty);
      if (joined.has(group)) continue;
      joined.add(group);
      // Cloned, because a slice of a long string keeps all of it alive.
      if (group.count++ < this.maxListed) group.calls.push(structuredClone({ ...place, received }));
    }
  }

  get section(): Section {
    const groups = [...this.#groups.values()].sort(
      (a, b) => a.toolName.localeCompare(b.toolName, 'en') || b.count - a.count,
    );
    return { checked: this.#checked, broken: this.#broken, groups };
  }
}

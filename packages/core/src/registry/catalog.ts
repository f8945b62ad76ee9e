import { duplicateName } from '../declare/names';
import { ToolIndex } from '../search/tool-index';
import { remember } from '../support/objects';
import type { ToolChange } from '../types/events';
import { portableName } from '../wire/names';
import type { BoundTool } from './bound-tool';
import { labelsOf, type ToolFilter, toPredicate, wordsIn } from './filter';
import type { RegistrySettings } from './settings';

/** The tools of one registry, shared with its views. */
export class Catalog {
  /** Each with its place in the order of registration. */
  readonly tools = new Map<BoundTool, number>();
  /** By name and by wire name. */
  readonly callable = new Map<string, BoundTool>();
  /** Rises with each change, so that views know when their caches are stale. */
  version = 0;
  readonly #labelled = new Map<string, Set<BoundTool>>();
  #added = 0;
  #index: ToolIndex<BoundTool> | undefined;

  constructor(readonly settings: RegistrySettings) {}

  /** One index for all views, so that a view made for each request costs no indexing. */
  get index(): ToolIndex<BoundTool> {
    return (this.#index ??= new ToolIndex([...this.tools.keys()].filter((tool) => tool.enabled)));
  }

  /** Adds all of the tools or, if a name is taken, none. */
  add(tools: readonly BoundTool[]): void {
    const claimed = new Map<string, BoundTool>();
    for (const tool of tools) {
      for (const name of namesOf(tool)) {
        const holder = this.callable.get(name) ?? claimed.get(name);
        if (holder) throw duplicateName(name, holder.owner, tool.owner);
        claimed.set(name, tool);
      }
    }
    for (const [name, tool] of claimed) this.callable.set(name, tool);
    for (const tool of tools) {
      this.tools.set(tool, this.#added++);
      for (const label of labelsOf(tool))
        remember(this.#labelled, label, () => new Set()).add(tool);
    }
  }

  remove(tool: BoundTool): void {
    this.tools.delete(tool);
    for (const name of namesOf(tool)) this.callable.delete(name);
    for (const label of labelsOf(tool)) {
      const others = this.#labelled.get(label);
      if (others?.delete(tool) && others.size === 0) this.#labelled.delete(label);
    }
  }

  hasLabel(word: string): boolean {
    return this.#labelled.has(word);
  }

  /** In the order of registration. A filter of words looks at no tool that lacks them. */
  matching(filter: ToolFilter): BoundTool[] {
    const matches = toPredicate(filter);
    const labelled = wordsIn(filter)?.flatMap((word) => [...(this.#labelled.get(word) ?? [])]);
    const placeOf = (tool: BoundTool) => this.tools.get(tool) ?? 0;
    return [...new Set(labelled ?? this.tools.keys())]
      .filter((tool) => matches(tool))
      .sort((a, b) => placeOf(a) - placeOf(b));
  }

  changed(type: ToolChange, tools: Iterable<BoundTool>): void {
    this.version++;
    this.#index = undefined;
    this.settings.events.emit('change', { type, names: Array.from(tools, (tool) => tool.name) });
  }
}

function namesOf({ name }: BoundTool): string[] {
  const portable = portableName(name);
  return portable === name ? [name] : [name, portable];
}

import type { Host, ToolChange } from '../call/host';
import { duplicateName } from '../declare/names';
import { portableName } from '../wire/names';
import type { LoadedTool } from './loaded-tool';

/** The tools of one registry, shared with its views. */
export class Catalog {
  /** By name, in the order of registration. */
  readonly tools = new Map<string, LoadedTool>();
  /** By name and by wire name. */
  readonly callable = new Map<string, LoadedTool>();
  /** Rises with each change, so that views know when their caches are stale. */
  version = 0;

  constructor(readonly host: Host) {}

  /** Adds all of the tools or, if a name is taken, none. */
  add(tools: readonly LoadedTool[]): void {
    const claimed = new Map<string, LoadedTool>();
    for (const tool of tools) {
      for (const name of namesOf(tool)) {
        const rival = this.callable.get(name) ?? claimed.get(name);
        if (rival) throw duplicateName(name, rival.definition.owner, tool.definition.owner);
        claimed.set(name, tool);
      }
    }
    for (const [name, tool] of claimed) this.callable.set(name, tool);
    for (const tool of tools) this.tools.set(tool.name, tool);
  }

  remove(tool: LoadedTool): void {
    this.tools.delete(tool.name);
    for (const name of namesOf(tool)) this.callable.delete(name);
  }

  changed(type: ToolChange, tools: Iterable<LoadedTool>): void {
    this.version++;
    this.host.events.emit('change', { type, names: Array.from(tools, (tool) => tool.name) });
  }
}

function namesOf({ name }: LoadedTool): string[] {
  const portable = portableName(name);
  return portable === name ? [name] : [name, portable];
}

import type { CallSettings } from '../call/target';
import { duplicateName } from '../declare/names';
import { SafeEmitter } from '../support/emitter';
import type { Logger } from '../support/logger';
import type { LoadedTool } from '../types/tool';

export interface Member extends LoadedTool {
  readonly owner: string;
  readonly settings: CallSettings;
}

/** The tools and the signals behind a `Neural`, and behind each `ctx.neural` made from it. */
export class Network {
  readonly tools = new Map<string, Member>();
  readonly signals: SafeEmitter<Record<string, unknown[]>>;

  constructor(logger: Logger) {
    this.signals = new SafeEmitter(logger);
  }

  requireRoomFor(tool: Member): void {
    const holder = this.tools.get(tool.name) ?? tool;
    if (holder !== tool) throw duplicateName(tool.name, holder.owner, tool.owner);
  }

  add(tool: Member): void {
    this.requireRoomFor(tool);
    this.tools.set(tool.name, tool);
  }

  remove(tool: Member): void {
    this.tools.delete(tool.name);
  }
}

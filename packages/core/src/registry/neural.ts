import type { CallContext, ToolContext } from '../call/context';
import { streamCall } from '../call/stream-call';
import type { ToolReturn, ToolSuccess } from '../call/tool-return';
import { duplicateName } from '../declare/names';
import { SafeEmitter } from '../support/emitter';
import type { Logger } from '../support/logger';
import type { LoadedTool } from './loaded-tool';
import { optionsOf, successesOrThrow, successOrThrow } from './program-door';
import { unknownTool } from './unknown-tool';

interface Network {
  tools: Map<string, LoadedTool>;
  signals: SafeEmitter<Record<string, unknown[]>>;
}

/** Links one robot's tools, so that they can call each other and broadcast signals. */
export class Neural {
  readonly #network: Network;
  readonly #caller: ToolContext | undefined;

  constructor(options?: { logger?: Logger });
  /** @internal */
  constructor(options: undefined, network: Network, caller: ToolContext);
  constructor(options?: { logger?: Logger }, network?: Network, caller?: ToolContext) {
    this.#network = network ?? {
      tools: new Map(),
      signals: new SafeEmitter(options?.logger ?? console),
    };
    this.#caller = caller;
  }

  async call(name: string, args?: unknown, context?: CallContext): Promise<ToolSuccess> {
    return successOrThrow(await this.#answer(name, args, this.#optionsFor(context)));
  }

  callSync(name: string, args?: unknown, context?: CallContext): ToolSuccess {
    return successOrThrow(this.#answer(name, args, this.#optionsFor(context), true) as ToolReturn);
  }

  stream(name: string, args?: unknown, context?: CallContext): AsyncGenerator<ToolSuccess, void> {
    return successesOrThrow(
      streamCall(this.#optionsFor(context), (options) => this.#answer(name, args, options)),
    );
  }

  /** Hears a signal from every run. A listener that fails is logged and stops no other. */
  on<Payload extends unknown[]>(signal: string, listener: (...payload: Payload) => unknown): this {
    this.#network.signals.on(signal, listener as (...payload: unknown[]) => unknown);
    return this;
  }

  off<Payload extends unknown[]>(signal: string, listener: (...payload: Payload) => unknown): this {
    this.#network.signals.off(signal, listener as (...payload: unknown[]) => unknown);
    return this;
  }

  /** Returns whether anything was listening. */
  emit(signal: string, ...payload: unknown[]): boolean {
    return this.#network.signals.emit(signal, ...payload);
  }

  /** @internal The same neural, with calls that inherit from `caller`. */
  boundTo(caller: ToolContext): Neural {
    return new Neural(undefined, this.#network, caller);
  }

  /** @internal */
  isSame(other: Neural): boolean {
    return this.#network === other.#network;
  }

  /** @internal */
  requireRoomFor(tool: LoadedTool): void {
    const taken = this.#network.tools.get(tool.name) ?? tool;
    if (taken !== tool)
      throw duplicateName(tool.name, taken.definition.owner, tool.definition.owner);
  }

  /** @internal */
  add(tool: LoadedTool): void {
    this.requireRoomFor(tool);
    this.#network.tools.set(tool.name, tool);
  }

  /** @internal */
  remove(tool: LoadedTool): void {
    this.#network.tools.delete(tool.name);
  }

  #optionsFor(context: CallContext | undefined): CallContext {
    const given = Object.entries(optionsOf(context)).filter(([, value]) => value !== undefined);
    return {
      ...optionsOf(this.#caller),
      ...Object.fromEntries(given),
      neural: undefined,
      // No person stands behind this door, so nothing that comes through it is approved.
      approved: false,
      canAskApproval: false,
    };
  }

  #answer(name: string, args: unknown, options: CallContext, isSync = false) {
    const { tools } = this.#network;
    const tool = tools.get(name);
    if (tool?.enabled) return tool.answer(args, options, isSync);
    const available = [...tools.values()].filter((one) => one.enabled).map((one) => one.name);
    return unknownTool({ id: options.currentToolCallId, name, arguments: args }, available);
  }
}

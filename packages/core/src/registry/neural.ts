import type { CallContext, ToolContext } from '../call/context';
import { failure, type ToolSuccess } from '../call/tool-return';
import { duplicateName } from '../declare/names';
import { ToolExecutionError } from '../errors';
import { SafeEmitter } from '../support/emitter';
import type { Logger } from '../support/logger';
import type { LoadedTool } from './loaded-tool';
import { optionsOf } from './program-door';
import { unknownTool } from './unknown-tool';

const MAX_DEPTH = 32;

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
    const [tool, options] = this.#reach(name, args, context);
    return tool.call(args, options);
  }

  callSync(name: string, args?: unknown, context?: CallContext): ToolSuccess {
    const [tool, options] = this.#reach(name, args, context);
    return tool.callSync(args, options);
  }

  async *stream(
    name: string,
    args?: unknown,
    context?: CallContext,
  ): AsyncGenerator<ToolSuccess, void> {
    const [tool, options] = this.#reach(name, args, context);
    yield* tool.stream(args, options);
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

  #reach(name: string, args: unknown, context?: CallContext): [LoadedTool, CallContext] {
    const given = Object.entries(optionsOf(context)).filter(([, value]) => value !== undefined);
    const options: CallContext = {
      ...optionsOf(this.#caller),
      ...Object.fromEntries(given),
      // No person stands behind this door, so nothing that comes through it is approved.
      approved: false,
      canAskApproval: false,
    };
    const { tools } = this.#network;
    const tool = tools.get(name);
    const callId = options.currentToolCallId;
    if (!tool?.enabled) {
      const available = [...tools.values()].filter((one) => one.enabled).map((one) => one.name);
      throw new ToolExecutionError(unknownTool({ id: callId, name, arguments: args }, available));
    }
    if ((options.depth ?? 0) > MAX_DEPTH) {
      const message = `Calls between tools passed the depth limit of ${MAX_DEPTH} at ${name}. They are probably calling each other in a loop.`;
      const meta = { toolName: name, callId, arguments: args };
      throw new ToolExecutionError(failure({ code: 'execution_failed', message }, meta));
    }
    return [tool, { ...options, neural: undefined }];
  }
}

import type { ToolContext } from '../call/context';
import { streamCall } from '../call/stream-call';
import type { Logger } from '../support/logger';
import type { CallContext, Neural as NeuralFace } from '../types/tool';
import type { ToolReturn, ToolSuccess } from '../types/tool-return';
import { Network } from './network';
import { optionsOf, successesOrThrow, successOrThrow } from './program-door';
import { refuseUnknown } from './unknown-tool';

export type Neural = NeuralFace;

const NETWORK = Symbol('network');

/**
 * Links one robot's tools, so that they can call each other and broadcast signals.
 *
 * Its `call`, `callSync` and `stream` answer as those of a `LoadedTool` do. A calling tool gets a
 * failure worded as a model would read it, after `formatError` and interceptors. What was thrown is
 * its `cause`.
 *
 * A tool has one neural at a time. `connectToNeural` moves it, and `disconnectFromNeural` throws if
 * it is not connected.
 */
export const Neural: new (options?: { logger?: Logger }) => Neural =
  class Neural implements NeuralFace {
    readonly [NETWORK]: Network;
    readonly #caller: ToolContext | undefined;

    constructor(options?: { logger?: Logger }, network?: Network, caller?: ToolContext) {
      this[NETWORK] = network ?? new Network(options?.logger ?? console);
      this.#caller = caller;
    }

    async call(name: string, args?: unknown, context?: CallContext): Promise<ToolSuccess> {
      const options = this.#optionsFor(context);
      return successOrThrow(await this.#answer(name, args, options), options);
    }

    callSync(name: string, args?: unknown, context?: CallContext): ToolSuccess {
      const options = this.#optionsFor(context);
      return successOrThrow(this.#answer(name, args, options, true) as ToolReturn, options);
    }

    stream(name: string, args?: unknown, context?: CallContext): AsyncGenerator<ToolSuccess, void> {
      const options = this.#optionsFor(context);
      const results = streamCall(options, (streaming) => this.#answer(name, args, streaming));
      return successesOrThrow(results, options);
    }

    on<Payload extends unknown[]>(
      signal: string,
      listener: (...payload: Payload) => unknown,
    ): this {
      this[NETWORK].signals.on(signal, listener as (...payload: unknown[]) => unknown);
      return this;
    }

    off<Payload extends unknown[]>(
      signal: string,
      listener: (...payload: Payload) => unknown,
    ): this {
      this[NETWORK].signals.off(signal, listener as (...payload: unknown[]) => unknown);
      return this;
    }

    emit(signal: string, ...payload: unknown[]): boolean {
      return this[NETWORK].signals.emit(signal, ...payload);
    }

    boundTo(caller: ToolContext): NeuralFace {
      return new Neural(undefined, this[NETWORK], caller);
    }

    #optionsFor(context: CallContext | undefined): CallContext {
      const given = Object.entries(optionsOf(context)).filter(([, value]) => value !== undefined);
      return {
        ...optionsOf(this.#caller),
        ...Object.fromEntries(given),
        neural: undefined,
        // No person stands behind this door, so nothing that comes through it is approved.
        approved: false,
        approvedArguments: undefined,
        decidedBy: undefined,
        canAskApproval: false,
      };
    }

    #answer(name: string, args: unknown, options: CallContext, isSync = false) {
      const { tools } = this[NETWORK];
      const tool = tools.get(name);
      if (tool) return tool.answer(args, options, isSync);
      // A neural may join several registries. The calling tool's hears of it, or else the first.
      const [first] = tools.values();
      const { settings } = tools.get(this.#caller?.invocation?.tool.name ?? '') ?? first ?? {};
      const request = { id: options.currentToolCallId, name, arguments: args };
      return refuseUnknown(request, settings, options);
    }
  };

export function networkOf(neural: Neural): Network {
  const network = (neural as { [NETWORK]?: Network } | undefined)?.[NETWORK];
  if (network) return network;
  throw new TypeError('A tool can only be connected to what new Neural() makes.');
}

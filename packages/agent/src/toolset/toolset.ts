import {
  type BoundTool,
  type CallContext,
  type IntermediateResult,
  type LoadedTool,
  type Logger,
  type MaybePromise,
  type MessageToolCall,
  promptWriters,
  remember,
  ToolRegistry,
  type ToolReturn,
  type ToolView,
  unknownTool,
} from '../../../core/src';
import type { Offer } from '../request/request-builder';
import { finders, SearchTools, type ToolFinder } from './search-tools';

type Tools = readonly BoundTool[];

export interface ToolSources {
  /** The chain's own. */
  own: ToolView<never>;
  subChains: ToolView | undefined;
  /** Those that every chain of the run is given. */
  shared: ToolView | undefined;
}

/** A request holds 128 tools, so the longest-found make way for new finds. */
const MAX_FOUND = 64;

const SEARCH_TOOLS = new ToolRegistry().register(SearchTools);

/** By a view's list of tools, so that runs over one registry share the work. */
const plainOffers = new WeakMap<Tools, Offer>();
const deferredViews = new WeakMap<Tools, ToolView<never> | null>();
/** By a set of the runtime's tools, and then by registry. */
const siblings = new WeakMap<ToolView, WeakMap<object, ToolView<never>>>();

/** The tools of one run: the chain's own, less those not yet found, and the runtime's. */
export class Toolset implements ToolFinder {
  readonly #found: Set<string>;
  #current: { source: Tools; views: ToolView<never>[]; offer: Offer } | undefined;

  /** Those of the chain's own that the caller may use, and the tools that this was asked of. */
  #allowed: ToolView<never>;
  #checked: Tools | undefined;

  /** Throws if a tool and a sub-chain share a name. */
  constructor(
    private readonly sources: ToolSources,
    private readonly intermediate: IntermediateResult,
    found: string[] = [],
  ) {
    this.#found = new Set(found);
    this.#allowed = sources.own;
    this.#arrange();
  }

  /** Whether the access rules have yet to be asked about the registry as it now is. */
  get needsAccessCheck(): boolean {
    const { own } = this.sources;
    return this.#checked !== own.offered && (own.isRestricted || this.#allowed !== own);
  }

  async checkAccess(deps: unknown): Promise<void> {
    const { own } = this.sources;
    this.#checked = own.offered;
    this.#allowed = await own.allowed(deps as never);
  }

  get logger(): Logger {
    return this.sources.own.registrySettings.logger;
  }

  get maxConcurrency(): number {
    return this.sources.own.maxConcurrency;
  }

  offer(): Offer {
    return this.#arrange().offer;
  }

  isSubChain(name: string): boolean {
    return this.sources.subChains?.has(name) ?? false;
  }

  dispatch(call: MessageToolCall, options: CallContext): MaybePromise<ToolReturn> {
    const { views, offer } = this.#arrange();
    const view = views.length > 1 ? views.find((one) => one.get(call.name)?.enabled) : views[0];
    if (view) return view.dispatch(call, options);
    const isHidden = this.sources.own.get(call.name)?.enabled && !this.#allowed.has(call.name);
    const names = offer.tools.map(({ name }) => name);
    const result = unknownTool(call, names, isHidden ? 'forbidden' : 'unknown_tool');
    this.auditOutcome(result, options);
    return result;
  }

  /** Reports an outcome that no tool gave. */
  auditOutcome(result: ToolReturn, options: CallContext): void {
    this.sources.own.auditOutcome(result, options);
  }

  find(query: string, limit: number, signal: AbortSignal): MaybePromise<LoadedTool[]> {
    const view = this.#deferred();
    // By words alone there is no wait, so a later call of the same step may use what is found.
    if (!view?.registrySettings.meaning) return this.#keep(view?.search(query, { limit }) ?? []);
    return view.find(query, { limit, signal }).then((tools) => this.#keep(tools));
  }

  #keep(tools: LoadedTool[]): LoadedTool[] {
    for (const { name } of tools) {
      this.#found.delete(name);
      this.#found.add(name);
    }
    for (const name of this.foundNames().slice(0, -MAX_FOUND)) this.#found.delete(name);
    this.#current = undefined;
    return tools;
  }

  foundNames(): string[] {
    return [...this.#found];
  }

  #deferred(): ToolView<never> | null {
    const own = this.#allowed;
    const isDeferred = (tool: LoadedTool) => tool.deferred;
    return remember(deferredViews, own.offered, () =>
      own.offered.some(isDeferred) ? own.select(isDeferred) : null,
    );
  }

  /** The views to offer and to call, made again when the registry changes or a tool is found. */
  #arrange() {
    const { subChains, shared } = this.sources;
    const own = this.#allowed;
    const source = own.offered;
    if (this.#current?.source === source) return this.#current;

    const clash = subChains?.offered.find(({ name }) => this.sources.own.has(name));
    if (clash) {
      throw new Error(`A tool and a sub-chain are both named "${clash.name}". Rename one.`);
    }
    const search = this.#deferred() ? SEARCH_TOOLS : undefined;
    if (search) finders.set(this.intermediate, this);
    const views = [
      search ? own.select((tool) => !tool.deferred || this.#found.has(tool.name)) : own,
      ...[search, subChains, shared]
        .filter((tools) => tools !== undefined)
        .map((tools) => underSettingsOf(own, tools)),
    ];
    const offer =
      views.length === 1 ? remember(plainOffers, source, () => toOffer(views)) : toOffer(views);
    return (this.#current = { source, views, offer });
  }
}

/** The runtime's tools follow a registry's settings, but stay clear of its interceptors and events. */
function underSettingsOf(own: ToolView<never>, tools: ToolView): ToolView<never> {
  const byRegistry = remember(siblings, tools, () => new WeakMap());
  return remember(byRegistry, own.registrySettings, () => own.createSibling(tools.offered));
}

/** Where two views have a tool of one name, the earlier one's is offered. */
function toOffer(views: ToolView<never>[]): Offer {
  const byName = new Map<string, BoundTool>();
  for (const tool of views.flatMap((view) => view.offered)) remember(byName, tool.name, () => tool);
  const tools = Object.freeze([...byName.values()]);
  const schemas = Object.freeze(tools.map((tool) => tool.advertised));
  return { tools, schemas, writers: promptWriters(tools) };
}

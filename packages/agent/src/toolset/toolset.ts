import {
  type CallContext,
  type LoadedTool,
  type MaybePromise,
  type MessageToolCall,
  preview,
  promptWriters,
  remember,
  ToolRegistry,
  type ToolReturn,
  ToolView,
  unknownTool,
} from '../../../core/src';
import type { Offer } from '../request/request-builder';
import type { RunScope } from '../run/scope';
import { SearchTools, type ToolFinder } from './search-tools';
import type { ChainSetup } from '../loop/chain-run';

type Tools = readonly LoadedTool[];

/** A request holds 128 tools, so the longest-found make way for new finds. */
const MAX_FOUND = 64;

const NO_TOOLS = new ToolRegistry();
const SEARCH_TOOLS = new ToolRegistry().register(SearchTools);

/** By a view's list of tools, so that runs over one registry share the work. */
const plainOffers = new WeakMap<Tools, Offer>();
const deferredViews = new WeakMap<Tools, ToolView<never> | null>();

/** The tools of one run: the chain's own, less those not yet found, and the runtime's. */
export class Toolbox implements ToolFinder {
  readonly #found: Set<string>;
  #own: ToolView<never> | undefined;
  #current: { source: Tools; views: ToolView<never>[]; offer: Offer } | undefined;

  constructor(
    private readonly setup: ChainSetup,
    private readonly scope: RunScope,
    found: string[] = [],
  ) {
    this.#found = new Set(found);
  }

  get maxConcurrency(): number {
    return this.#ownTools().maxConcurrency;
  }

  offer(): Offer {
    return this.#arrange().offer;
  }

  isSubChain(name: string): boolean {
    return this.setup.subChains?.tools.has(name) ?? false;
  }

  dispatch(call: MessageToolCall, options: CallContext): MaybePromise<ToolReturn> {
    const { views, offer } = this.#arrange();
    const view = views.length > 1 ? views.find((one) => one.get(call.name)?.enabled) : views[0];
    if (view === undefined) {
      return unknownTool(
        call,
        offer.tools.map(({ name }) => name),
      );
    }
    return view.dispatch(call, view === SEARCH_TOOLS ? { ...options, deps: this } : options);
  }

  find(query: string, limit: number): LoadedTool[] {
    const tools = this.#deferred()?.search(query, { limit }) ?? [];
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

  #ownTools(): ToolView<never> {
    this.#own ??= this.setup.toolsFor(this.scope.deps) ?? NO_TOOLS;
    if (this.#own instanceof ToolView) return this.#own;
    throw new TypeError(
      `A chain's tools function must give a registry, but gave ${preview(this.#own)}.`,
    );
  }

  #deferred(): ToolView<never> | null {
    const own = this.#ownTools();
    const isDeferred = (tool: LoadedTool) => tool.deferred;
    return remember(deferredViews, own.offered, () =>
      own.offered.some(isDeferred) ? own.select(isDeferred) : null,
    );
  }

  #arrange() {
    const own = this.#ownTools();
    const source = own.offered;
    if (this.#current?.source === source) return this.#current;

    const { subChains } = this.setup;
    const clash = subChains?.tools.offered.find(({ name }) => own.has(name));
    if (clash)
      throw new Error(`A tool and a sub-chain are both named "${clash.name}". Rename one.`);
    const visible = this.#deferred()
      ? [own.select((tool) => !tool.deferred || this.#found.has(tool.name)), SEARCH_TOOLS]
      : [own];
    const views = [...visible, subChains?.tools, this.scope.sharedTools].filter(
      (one) => one !== undefined,
    );
    const offer =
      views.length === 1 ? remember(plainOffers, source, () => toOffer(views)) : toOffer(views);
    return (this.#current = { source, views, offer });
  }
}

/** Where two views have a tool of one name, the earlier one's is offered. */
function toOffer(views: ToolView<never>[]): Offer {
  const byName = new Map<string, LoadedTool>();
  for (const tool of views.flatMap((view) => view.offered)) remember(byName, tool.name, () => tool);
  const tools = Object.freeze([...byName.values()]);
  const schemas = Object.freeze(tools.map((tool) => tool.advertised));
  return { tools, schemas, writers: promptWriters(tools) };
}

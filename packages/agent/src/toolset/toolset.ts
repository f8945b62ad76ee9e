import {
  type BoundTool,
  type CallContext,
  clip,
  failure,
  formatted,
  type IntermediateResult,
  type LoadedTool,
  type Logger,
  type MaybePromise,
  type MessageToolCall,
  preview,
  promptWriters,
  remember,
  type Retention,
  ToolExecutionError,
  ToolRegistry,
  type ToolReturn,
  type ToolView,
  toPredicate,
  unknownTool,
  wordsIn,
} from '../../../core/src';
import type { Offer } from '../request/request-builder';
import { checkNoFinalAnswer, FINAL_ANSWER } from './final-answer';
import { finders, SearchTools, type ToolFinder } from './search-tools';
import { namesIn, narrow, type StepChoice } from './step-choice';

type Tools = readonly BoundTool[];

export interface ToolSources {
  chainName: string;
  /** The chain's own. */
  own: ToolView<never>;
  subChains: ToolView | undefined;
  /** Those that every chain of the run is given. */
  shared: ToolView | undefined;
  /** Those that find what has left a bounded request. */
  lookback: ToolView | undefined;
  /** `final_answer`, in a chain with `output`. */
  answer: ToolView | undefined;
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

  /** The latest step that was narrowed, so that steps which agree share one offer. */
  #narrowed: Offer | undefined;
  /** What may be called in this step, if that is not everything. */
  #callable: ReadonlySet<string> | undefined;

  /** The words of steps' filters that have been looked up, so that each is warned of once. */
  #checkedWords: Set<string> | undefined;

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

  /** The registry's `formatError`, if it has one, as this call would use it. */
  errorFormatOf(toolName: string, callId: string) {
    const settings = this.sources.own.registrySettings;
    if (settings.formatError === undefined) return undefined;
    return (error: Error) =>
      formatted(ToolExecutionError.asWorded(error), { toolName, callId }, settings);
  }

  get maxConcurrency(): number {
    return this.sources.own.maxConcurrency;
  }

  /** The `final_answer` of a chain with `output`, under its registry's settings. */
  get answerTool(): BoundTool | undefined {
    const { own, answer } = this.sources;
    return answer && underSettingsOf(own, answer).offered[0];
  }

  /** Begins a step. Until the next, only what it offers can be called. */
  offer(choice?: StepChoice): Offer {
    this.#callable = undefined;
    if (choice === undefined) return this.#arrange().offer;
    this.#admit(namesIn(choice).filter((name) => this.#deferred()?.has(name)));
    const { offer } = this.#arrange();
    this.#warnOfUnknown(choice, offer.tools);
    const { shown, callable } = narrow(offer.tools, choice, this.sources.answer !== undefined);
    if (callable.length < offer.tools.length) {
      this.#callable = new Set(callable.map(({ name }) => name));
    }
    const fits = (one: Offer | undefined) =>
      one?.tools.length === shown.length && shown.every((tool, at) => tool === one.tools[at]);
    return [offer, this.#narrowed].find(fits) ?? (this.#narrowed = offerOf(shown));
  }

  /** The tool that a call names, if the run has it. */
  get(name: string): LoadedTool | undefined {
    return this.#viewOf(name)?.get(name);
  }

  /** Of a deferred tool too, which an earlier turn may have found. */
  retentionOf(name: string): Retention | undefined {
    return (this.get(name) ?? this.#allowed.get(name))?.retain;
  }

  /** The result of a call that this step does not let run. It reads the same for any name. */
  refusalInStep({ id, name, arguments: args }: MessageToolCall): ToolReturn | undefined {
    const callable = this.#callable;
    if (!callable || callable.has(this.get(name)?.name ?? name)) return undefined;
    const others =
      callable.size > 0 ? `Call ${clip([...callable].join(', or '), 500)}.` : 'Answer.';
    const message = `No tool named ${preview(name)} is offered in this step. ${others}`;
    const meta = { toolName: name, callId: id, arguments: args };
    return failure({ code: this.#absenceOf(name), message }, meta);
  }

  isFinalAnswer(name: string): boolean {
    return name === FINAL_ANSWER && this.sources.answer !== undefined;
  }

  isSubChain(name: string): boolean {
    return this.sources.subChains?.has(name) ?? false;
  }

  dispatch(call: MessageToolCall, options: CallContext): MaybePromise<ToolReturn> {
    const view = this.#viewOf(call.name);
    if (view) return view.dispatch(call, options);
    const names = this.#arrange().offer.tools.map(({ name }) => name);
    const result = unknownTool(call, names, this.#absenceOf(call.name));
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

  /** Only a warning, as a chain's `tools` function may give each caller other tools. */
  #warnOfUnknown({ tools: filter = [] }: StepChoice, offered: Tools): void {
    const { own, chainName } = this.sources;
    const checked = (this.#checkedWords ??= new Set());
    for (const word of wordsIn(filter) ?? []) {
      if (checked.has(word)) continue;
      checked.add(word);
      const matches = toPredicate(word);
      if (offered.some(matches) || own.offered.some(matches) || own.has(word)) continue;
      this.logger.warn(
        `The prepareStep of ${chainName} gave ${preview(word)}, which is not the name, ` +
          'namespace or tag of any enabled tool.',
      );
    }
  }

  #keep(tools: LoadedTool[]): LoadedTool[] {
    this.#admit(tools.map(({ name }) => name));
    return tools;
  }

  foundNames(): string[] {
    return [...this.#found];
  }

  #viewOf(name: string): ToolView<never> | undefined {
    const { views } = this.#arrange();
    return views.length > 1 ? views.find((one) => one.get(name)?.enabled) : views[0];
  }

  #absenceOf(name: string): 'forbidden' | 'unknown_tool' {
    const isHidden = this.sources.own.get(name)?.enabled && !this.#allowed.has(name);
    return isHidden ? 'forbidden' : 'unknown_tool';
  }

  /** Offers these deferred tools from now on. */
  #admit(names: readonly string[]): void {
    for (const name of names) {
      if (!this.#found.delete(name)) this.#current = undefined;
      this.#found.add(name);
    }
    for (const name of this.foundNames().slice(0, -MAX_FOUND)) this.#found.delete(name);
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
    const { chainName, subChains, shared, lookback, answer } = this.sources;
    const own = this.#allowed;
    const source = own.offered;
    if (this.#current?.source === source) return this.#current;

    const clash = subChains?.offered.find(({ name }) => this.sources.own.has(name));
    if (clash) {
      throw new Error(`A tool and a sub-chain are both named "${clash.name}". Rename one.`);
    }
    if (answer) checkNoFinalAnswer(chainName, this.sources.own);
    const search = this.#deferred() ? SEARCH_TOOLS : undefined;
    if (search) finders.set(this.intermediate, this);
    const views = [
      search ? own.select((tool) => !tool.deferred || this.#found.has(tool.name)) : own,
      ...[search, subChains, shared, lookback, answer]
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
  return offerOf([...byName.values()]);
}

function offerOf(offered: readonly BoundTool[]): Offer {
  const tools = Object.freeze(offered);
  const schemas = Object.freeze(tools.map((tool) => tool.advertised));
  return { tools, schemas, writers: promptWriters(tools) };
}

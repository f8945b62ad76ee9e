import { audit } from '../call/audit';
import type { OptionsArgument } from '../call/context';
import { Invocation } from '../call/invocation';
import { runCall } from '../call/pipeline';
import { streamCall } from '../call/stream-call';
import { checkFamily } from '../prompt/positions';
import { constructPromptContext } from '../prompt/prompt';
import { promptWriters, type RenderedPrompts, renderToolPrompts } from '../prompt/tool-prompts';
import { readQuery } from '../search/read-query';
import { unlessAborted } from '../support/abort';
import { mapLimited } from '../support/concurrency';
import type { Listenable } from '../support/emitter';
import { andThen, isThenable, type MaybePromise } from '../support/maybe-async';
import { remember } from '../support/objects';
import { requireCount } from '../support/options';
import type { RegistryEvents, ToolEvents } from '../types/events';
import { createIntermediate, type IntermediateResult } from '../types/intermediate';
import type { ToolCallRequest } from '../types/model';
import type { PromptFamily } from '../types/positions';
import type { CallContext, CallOptions, LoadedTool } from '../types/tool';
import type { ToolFailure, ToolReturn } from '../types/tool-return';
import { sendsNullForAbsent, toWireTools } from '../wire/formats';
import type { SchemaFormat, WireTools } from '../wire/shapes';
import { BoundTool } from './bound-tool';
import { Catalog } from './catalog';
import { tolerated, type ToolFilter, toPredicate } from './filter';
import { definitionsOf, type ToolSource } from './load';
import { Selection } from './selection';
import type { RegistrySettings } from './settings';
import { unknownTool } from './unknown-tool';

const NO_OPTIONS: CallContext = Object.freeze({});

// Applications extend this class, so its internal members keep off the names that they would use.
/** Some or all of a registry's tools: shows them and calls them. It follows the registry live. */
export class ToolView<Deps = unknown> {
  /** Makes a view that needs `deps` unusable where none would be passed. */
  declare protected readonly needs?: (deps: Deps) => void;
  readonly #selection: Selection;

  /** @internal */
  constructor(selection: Selection) {
    this.#selection = selection;
  }

  /** The whole registry's events. */
  get events(): RegistryEvents<Deps> {
    return this.registrySettings.events as Listenable<ToolEvents> as RegistryEvents<Deps>;
  }

  /** Finds a tool by name or wire name. A disabled tool is found, but cannot be called. */
  get(name: string): LoadedTool | undefined {
    const tool = this.#selection.find(name);
    return tool && this.#selection.hides(tool) ? undefined : tool;
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  /** The enabled tools, in the order of registration. */
  list(): LoadedTool[] {
    return [...this.offered];
  }

  select(filter: ToolFilter): ToolView<Deps> {
    const admits = toPredicate(tolerated(filter, 'none', this.registrySettings.logger));
    return new ToolView(this.#selection.narrow(admits));
  }

  /** The view for one caller: the tools whose `@Allow` rules pass. Each call asks them again. */
  async allowed(deps: Deps): Promise<ToolView<Deps>> {
    return new ToolView(await this.#selection.forCaller(deps));
  }

  /**
   * The tools that best fit the words of a task, best first. It gives 5 by default, and none if
   * nothing matches. The index is built at the first search, and again after the tools change.
   *
   * Ranking is BM25, on MiniSearch. It reads a tool's name, description and tags, and its
   * parameters' names, descriptions and choices down to three levels. The name and the description
   * count double. Names are split into words, English words are stemmed, and stop words are
   * dropped. Pairs of words, four-letter pieces of words and the share of the name that the query
   * holds add to the score. A word that the query repeats counts for more, up to about double. A
   * query that is exactly a tool's name puts that tool first.
   *
   * Ways of asking, such as "I'd like" and "help me", are dropped from a query. A URL, email
   * address, path, date, time, year or array in it also matches tools that name that kind of value.
   * Of tools that match about as well, the one with fewer required fields comes first.
   */
  search(query: string, { limit = 5 }: { limit?: number } = {}): LoadedTool[] {
    const { index } = this.#selection.catalog;
    return index.search(query, requireCount('limit', limit), ({ name }) => this.has(name));
  }

  /**
   * Like `search`, by meaning too if the registry has an `embed` that works. An abort rejects.
   * Tools that are already being embedded are then finished for the next search.
   *
   * The word scores and the cosine similarities are each standardised over the view's tools. They
   * are then added, with four fifths of the weight on meaning.
   */
  async find(
    query: string,
    { limit = 5, signal }: { limit?: number; signal?: AbortSignal } = {},
  ): Promise<LoadedTool[]> {
    requireCount('limit', limit);
    signal?.throwIfAborted();
    const { catalog } = this.#selection;
    const near = await catalog.settings.meaning?.compare(readQuery(query), this.offered, signal);
    return catalog.index.search(query, limit, ({ name }) => this.has(name), near);
  }

  /** The `tools` of a provider's request. The result is cached and frozen. */
  getSchemas<Format extends SchemaFormat = 'openai-chat'>(
    format = 'openai-chat' as Format,
    { strict = false }: { strict?: boolean } = {},
  ): WireTools[Format] {
    const { offered, schemas } = this.#selection.current;
    return remember(schemas, `${format} ${strict}`, () => {
      const advertised = offered.map((tool) => tool.advertised);
      const wire = toWireTools(format, advertised, { strict });
      offered.forEach(
        (tool, at) => (tool.nullMeansAbsent ||= sendsNullForAbsent(format, wire, at)),
      );
      return wire;
    }) as WireTools[Format];
  }

  /** What the tools add to a prompt, by position, for people who run their own loop. */
  renderPrompts<Family extends PromptFamily>(
    family: Family,
    ...[options]: OptionsArgument<{ intermediate?: IntermediateResult; locale?: string }, Deps>
  ): RenderedPrompts<Family> {
    checkFamily(family);
    const { offered } = this.allowedNow(options?.deps, 'renderPrompts');
    const intermediate = options?.intermediate ?? createIntermediate({ input: '' });
    const context = constructPromptContext(intermediate, offered, options?.deps, options?.locale);
    return renderToolPrompts(promptWriters(offered), family, context);
  }

  /** Answers a model's call. It never rejects for what a model or a tool did. */
  call(
    request: ToolCallRequest,
    ...options: OptionsArgument<CallOptions, Deps>
  ): Promise<ToolReturn>;
  call(request: ToolCallRequest, options: CallContext = NO_OPTIONS): Promise<ToolReturn> {
    return Promise.resolve(this.dispatch(request, options));
  }

  /** Runs a batch concurrently. The results are in the order of the requests. */
  callAll(
    requests: readonly ToolCallRequest[],
    ...options: OptionsArgument<CallOptions & { concurrency?: number }, Deps>
  ): Promise<ToolReturn[]>;
  async callAll(
    requests: readonly ToolCallRequest[],
    options: CallContext & { concurrency?: number } = NO_OPTIONS,
  ): Promise<ToolReturn[]> {
    const limit = requireCount('concurrency', options.concurrency ?? this.maxConcurrency);
    if (options.approvedArguments !== undefined && requests.length > 1) {
      throw new TypeError('approvedArguments belong to one call. Pass them to call, not callAll.');
    }
    return mapLimited(requests, limit, (request) => this.dispatch(request, options));
  }

  /** Yields a result for each value of a generator. Leaving early aborts the tool. */
  stream(
    request: ToolCallRequest,
    ...options: OptionsArgument<CallOptions, Deps>
  ): AsyncGenerator<ToolReturn, void>;
  stream(request: ToolCallRequest, options: CallContext = NO_OPTIONS) {
    return streamCall(options, (streaming) => this.dispatch(request, streaming));
  }

  /** @internal `call`, without a promise when the tool needs none. */
  dispatch(request: ToolCallRequest, options: CallContext): MaybePromise<ToolReturn> {
    const tool = this.#selection.find(request?.name);
    if (!tool?.enabled) return this.#refuse(request, options, 'unknown_tool');
    if (this.#selection.hides(tool)) return this.#refuse(request, options, 'forbidden');
    const invocation = new Invocation(tool, request.id, request.arguments, options);
    if (tool.hooks.allowsCaller.length > 0) {
      invocation.describeAbsence = () =>
        andThen(this.#absent(request, options, 'forbidden'), ({ error }) => error.message);
    }
    return runCall(invocation);
  }

  /** @internal Whether any tool that it offers has an access rule. */
  get isRestricted(): boolean {
    return this.#selection.current.restricted.length > 0;
  }

  /** @internal Like `allowed`, but this same view, at once, if none of its tools has a rule. */
  allowedIfRestricted(deps: unknown): MaybePromise<ToolView<Deps>> {
    if (!this.isRestricted) return this;
    return andThen(this.#selection.forCaller(deps), (selection) => new ToolView(selection));
  }

  /** @internal Likewise for a door that cannot wait. It trusts a view that `allowed` gave. */
  allowedNow(deps: unknown, door: string): ToolView<Deps> {
    const selection = this.#selection;
    if (selection.hasCaller || !this.isRestricted) return this;
    return new ToolView(selection.forCallerNow(deps, door));
  }

  /** @internal Reports an outcome that a door gave a call without dispatching it. */
  auditOutcome(result: ToolReturn, options: CallContext): void {
    audit(this.registrySettings, result, options);
  }

  /** @internal Other tools under these settings, with none of the registry's interceptors. */
  createSibling(sources: readonly ToolSource[]): ToolView<Deps> {
    const settings = this.registrySettings.forSibling();
    const catalog = new Catalog(settings);
    const definitions = sources.flatMap((source) => definitionsOf(source, settings));
    catalog.add(definitions.map((definition) => new BoundTool(definition, settings)));
    return new ToolView(new Selection(catalog));
  }

  /** @internal The same object for a registry and all of its views. */
  get registrySettings(): RegistrySettings {
    return this.#selection.catalog.settings;
  }

  /** @internal Like `list`, but the same array until the registry changes. */
  get offered(): readonly BoundTool[] {
    return this.#selection.current.offered;
  }

  /** @internal */
  get maxConcurrency(): number {
    return this.registrySettings.limits.maxConcurrency;
  }

  #refuse(request: ToolCallRequest, options: CallContext, code: AbsenceCode) {
    return andThen(this.#absent(request, options, code), (result) => {
      const { toolName, callId, arguments: args } = result.meta;
      this.registrySettings.events.emit('call', { toolName, callId, arguments: args });
      this.registrySettings.events.emit('result', result);
      this.auditOutcome(result, options);
      return result;
    });
  }

  /** "No such tool", with the nearest names among those that this caller may know of. */
  #absent(
    request: ToolCallRequest,
    { deps, signal }: CallContext,
    code: AbsenceCode,
  ): MaybePromise<ToolFailure> {
    const among = (tools: readonly LoadedTool[]) => {
      const names = tools.map(({ name }) => name);
      return unknownTool(request, names, code);
    };
    const result = andThen(this.allowedIfRestricted(deps), ({ offered }) => among(offered));
    return signal && isThenable(result) ? unlessAborted(result, signal, () => among([])) : result;
  }
}

type AbsenceCode = 'unknown_tool' | 'forbidden';

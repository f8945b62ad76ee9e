import type { CallContext, CallOptions, OptionsArgument } from '../call/context';
import type { ToolEvents } from '../call/host';
import { Invocation } from '../call/invocation';
import { runCall } from '../call/pipeline';
import { streamCall } from '../call/stream-call';
import type { ToolReturn } from '../call/tool-return';
import { createIntermediate, type IntermediateResult } from '../intermediate';
import { checkFamily, type PromptFamily } from '../prompt/positions';
import { constructPromptContext } from '../prompt/prompt';
import { promptWriters, type RenderedPrompts, renderToolPrompts } from '../prompt/tool-prompts';
import type { ToolIndex } from '../search/tool-index';
import { mapLimited } from '../support/concurrency';
import type { Listenable } from '../support/emitter';
import type { Logger } from '../support/logger';
import type { MaybePromise } from '../support/maybe-async';
import { remember } from '../support/objects';
import { requireCount } from '../support/options';
import { type SchemaFormat, toWireTools, type WireTools } from '../wire/formats';
import type { Catalog } from './catalog';
import { type ToolFilter, type ToolPredicate, toPredicate } from './filter';
import type { LoadedTool } from './loaded-tool';
import type { ToolRegistry } from './registry';
import { type ToolCallRequest, unknownTool } from './unknown-tool';

/** What a view offers at one version of its registry, and what is derived from that. */
interface Snapshot {
  version: number;
  members: Set<LoadedTool> | undefined;
  offered: readonly LoadedTool[];
  schemas: Map<string, unknown>;
  index?: ToolIndex;
}

const NO_OPTIONS: CallContext = Object.freeze({});

/** Some or all of a registry's tools: shows them and calls them. It follows the registry live. */
export class ToolView<Deps = unknown> {
  /** Makes a view that needs `deps` unusable where none would be passed. */
  declare protected readonly needs?: (deps: Deps) => void;
  readonly #catalog: Catalog;
  readonly #admits: ToolPredicate | undefined;
  #snapshot: Snapshot | undefined;

  /** @internal */
  constructor(catalog: Catalog, admits?: ToolPredicate) {
    this.#catalog = catalog;
    this.#admits = admits;
  }

  /** The whole registry's events. */
  get events(): Listenable<ToolEvents> {
    return this.#catalog.host.events;
  }

  /** Finds a tool by name or wire name. A disabled tool is found, but cannot be called. */
  get(name: string): LoadedTool | undefined {
    const tool = this.#catalog.callable.get(name);
    if (tool === undefined || this.#admits === undefined) return tool;
    return this.#current().members?.has(tool) ? tool : undefined;
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  /** The enabled tools, in the order of registration. */
  list(): LoadedTool[] {
    return [...this.offered];
  }

  select(filter: ToolFilter): ToolView<Deps> {
    const [outer, inner] = [this.#admits, toPredicate(filter)];
    return new ToolView(this.#catalog, outer ? (tool) => outer(tool) && inner(tool) : inner);
  }

  /** The tools that best fit a description of the task, best first. */
  search(query: string, { limit = 5 }: { limit?: number } = {}): LoadedTool[] {
    const snapshot = this.#current();
    const { ToolIndex } = require('../search/tool-index') as typeof import('../search/tool-index');
    snapshot.index ??= new ToolIndex(snapshot.offered);
    return snapshot.index.search(query, requireCount('limit', limit));
  }

  /** The `tools` of a provider's request. The result is cached and frozen. */
  getSchemas<Format extends SchemaFormat = 'openai-chat'>(
    format = 'openai-chat' as Format,
    { strict = false }: { strict?: boolean } = {},
  ): WireTools[Format] {
    const { offered, schemas } = this.#current();
    if (strict) this.#catalog.host.nullMeansAbsent = true;
    const advertised = () => offered.map((tool) => tool.advertised);
    const build = () => toWireTools(format, advertised(), { strict });
    return remember(schemas, `${format} ${strict}`, build) as WireTools[Format];
  }

  /** What the tools add to a prompt, by position, for people who run their own loop. */
  renderPrompts<Family extends PromptFamily>(
    family: Family,
    ...[options]: OptionsArgument<{ intermediate?: IntermediateResult; locale?: string }, Deps>
  ): RenderedPrompts<Family> {
    checkFamily(family);
    const { offered } = this;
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
    const tool = this.get(request?.name);
    if (tool?.isEnabled) {
      return runCall(new Invocation(tool, request.id, request.arguments, options));
    }
    const result = unknownTool(
      request,
      this.offered.map(({ name }) => name),
    );
    const { toolName, callId, arguments: args } = result.meta;
    this.#catalog.host.events.emit('call', { toolName, callId, arguments: args });
    this.#catalog.host.events.emit('result', result);
    return result;
  }

  /** @internal An empty registry with these settings, but with no interceptor or listener. */
  createSibling(): ToolRegistry<Deps> {
    const { ToolRegistry } = require('./registry') as typeof import('./registry');
    const { formatError, limits, logger, repair, recordContent } = this.#catalog.host;
    return new ToolRegistry({ formatError, limits, logger, repair, recordContent });
  }

  /** @internal The same object for a registry and all of its views, to key a cache by. */
  get settings(): { readonly logger: Logger } {
    return this.#catalog.host;
  }

  /** @internal Like `list`, but the same array until the registry changes. */
  get offered(): readonly LoadedTool[] {
    return this.#current().offered;
  }

  /** @internal */
  get maxConcurrency(): number {
    return this.#catalog.host.limits.maxConcurrency;
  }

  #current(): Snapshot {
    const { version, tools } = this.#catalog;
    if (this.#snapshot?.version !== version) {
      const members = this.#admits && new Set([...tools.values()].filter(this.#admits));
      const offered = [...(members ?? tools.values())].filter((tool) => tool.isEnabled);
      this.#snapshot = { version, members, offered: Object.freeze(offered), schemas: new Map() };
    }
    return this.#snapshot;
  }
}

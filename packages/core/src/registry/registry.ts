import type { InterceptorSource } from '../call/interceptor';
import type { ToolDefinition } from '../declare/definition';
import { checkName, mendName } from '../declare/names';
import { buildInterceptor } from '../declare/resolve';
import { isRecord, toArray } from '../support/objects';
import { requireKnownOptions, unknownOptions } from '../support/options';
import { suggestNames } from '../support/suggest';
import { preview } from '../support/text';
import type { Neural } from '../types/tool';
import { BoundTool } from './bound-tool';
import { Catalog } from './catalog';
import { isWords, tolerated, type ToolFilter } from './filter';
import { definitionsOf, isToolSource, type ToolSource } from './load';
import { networkOf } from './neural';
import { Selection } from './selection';
import { REGISTRY_OPTIONS, RegistrySettings, type ToolRegistryOptions } from './settings';
import { ToolView } from './view';

/**
 * What `register` does to the tools that it adds.
 *
 * A `LoadedTool` brings along its own interceptors and those given to `register` or `loadTool`. It
 * does not bring those of its former registry, not even its guards.
 */
export interface RegisterOptions {
  /** Names each tool `<namespace>_<name>`. */
  namespace?: string;
  /** Wrap just these tools, inside the registry's interceptors and outside their own. */
  interceptors?: readonly InterceptorSource[];
  /**
   * A chain offers these tools only after the model has found them with `search_tools`. Until a
   * tool is found, the chain cannot call it and its `formatToPrompt` adds nothing. Each search adds
   * 5 tools, or up to 20 if the model asks. A run keeps the 64 that it found last.
   */
  deferred?: boolean;
}

/** Holds tools, checks them as they are loaded, and answers a model's calls. */
export class ToolRegistry<Deps = unknown> extends ToolView<Deps> {
  readonly neural: Neural | undefined;
  readonly #catalog: Catalog;

  constructor(options: ToolRegistryOptions = {}) {
    requireKnownOptions('ToolRegistry', options, REGISTRY_OPTIONS);
    const catalog = new Catalog(new RegistrySettings(options));
    super(new Selection(catalog));
    this.#catalog = catalog;
    this.neural = options.neural;
  }

  /** Throws a `ToolDefinitionError`, and adds nothing, if any tool is at fault. */
  register(sources: ToolSource | readonly ToolSource[], options: RegisterOptions = {}): this {
    const { namespace, deferred } = checkRegisterOptions(options);
    const { settings } = this.#catalog;
    const interceptors = options.interceptors?.map((source) =>
      buildInterceptor(source, settings.resolve, 'register'),
    );
    const tools = [sources]
      .flat(2)
      .flatMap((source: ToolSource) => definitionsOf(source, settings))
      .map((definition) => {
        const name = qualifiedName(definition, namespace);
        return new BoundTool(definition, settings, { name, namespace, deferred, interceptors });
      });

    const { neural } = this;
    if (neural) for (const tool of tools) networkOf(neural).requireRoomFor(tool);
    this.#catalog.add(tools);
    if (neural) for (const tool of tools) tool.connectToNeural(neural);
    this.#catalog.changed('register', tools);
    return this;
  }

  /** Removes the matching tools, and returns whether there were any. */
  unregister(filter: ToolFilter): boolean {
    const tools = this.#matching(filter, 'all');
    for (const tool of tools) {
      this.#catalog.remove(tool);
      if (tool.neural) tool.disconnectFromNeural(tool.neural);
    }
    if (tools.length > 0) this.#catalog.changed('unregister', tools);
    return tools.length > 0;
  }

  enable(filter: ToolFilter): this {
    return this.#setEnabled(filter, true);
  }

  /**
   * A disabled tool is neither shown, suggested nor run, through any door. Calls that are still
   * waiting to start are stopped too.
   */
  disable(filter: ToolFilter): this {
    return this.#setEnabled(filter, false);
  }

  enableThinkAugment(): this {
    return this.#setThinkAugment(true);
  }

  disableThinkAugment(): this {
    return this.#setThinkAugment(false);
  }

  #matching(filter: ToolFilter, ifUnread: 'all' | 'none'): BoundTool[] {
    return this.#catalog.matching(tolerated(filter, ifUnread, this.#catalog.settings.logger));
  }

  #setEnabled(filter: ToolFilter, enabled: boolean): this {
    const tools = this.#matching(filter, enabled ? 'none' : 'all');
    // A misspelt name would otherwise leave a dangerous tool on.
    const words = isWords(filter) ? toArray(filter) : [];
    const unknown = words.find((word) => !this.#catalog.hasLabel(word));
    if (unknown !== undefined) {
      const names = Array.from(this.#catalog.tools.keys(), ({ name }) => name);
      const near = suggestNames(String(unknown), names);
      throw new RangeError(`No tool has the name, namespace or tag ${preview(unknown)}.${near}`);
    }
    for (const tool of tools) tool.enabled = enabled;
    this.#catalog.changed(enabled ? 'enable' : 'disable', tools);
    return this;
  }

  #setThinkAugment(isOn: boolean): this {
    this.#catalog.settings.thinkAugment = isOn;
    this.#catalog.changed('thinkAugment', this.#catalog.tools.keys());
    return this;
  }
}

function checkRegisterOptions(options: RegisterOptions): RegisterOptions {
  const known = ['namespace', 'interceptors', 'deferred'];
  const isOptions: boolean = isRecord(options) && !isToolSource(options);
  if (isOptions && unknownOptions(options, known).length === 0) {
    if (options.namespace !== undefined) checkName(options.namespace, 'The namespace');
    return options;
  }
  throw new TypeError(
    `The second argument of register takes ${known.join(', ')}. ` +
      `To register several tools, pass them as one array.`,
  );
}

function qualifiedName({ name, owner, isImported }: ToolDefinition, namespace?: string): string {
  if (namespace === undefined) return name;
  const qualified = `${namespace}_${name}`;
  if (isImported) return mendName(qualified);
  checkName(qualified, owner);
  return qualified;
}

import type { ToolContext } from '../call/context';
import type { Class, InterceptorSource } from '../call/interceptor';
import type { Declaration } from '../declare/declaration';
import { declarationOf, type DefinedTool, isDefinedTool } from '../declare/define-tool';
import { toDefinition, type ToolDefinition } from '../declare/definition';
import { mendName } from '../declare/names';
import {
  checkToolOptions,
  invalidOption,
  RUN_OPTION_RULES,
  type RunOptions,
  type ToolOptions,
} from '../declare/options';
import { hasTools, readInstance } from '../declare/read-class';
import { buildInterceptor, instantiate, type Resolve } from '../declare/resolve';
import { andThen, type MaybePromise } from '../support/maybe-async';
import { requireKnownOptions } from '../support/options';
import { preview } from '../support/text';
import { ToolDefinitionError } from '../types/errors';
import type { LoadedTool } from '../types/tool';
import { BoundTool } from './bound-tool';
import { REGISTRY_OPTIONS, RegistrySettings, type ToolRegistryOptions } from './settings';

/** A class with `@Tool`, an instance of one, the result of `defineTool`, or a loaded tool. */
export type ToolSource = Class | DefinedTool | LoadedTool | object;

/** A source whose type shows that of its results. A decorator cannot add to the type of a class. */
export type TypedSource<Origin> = DefinedTool<Origin> | LoadedTool<Origin>;

export function definitionsOf(
  source: ToolSource,
  { resolve, logger }: RegistrySettings,
): ToolDefinition[] {
  if (source instanceof BoundTool) return [{ ...source.definition, name: source.name }];
  const declarations = isDefinedTool(source)
    ? [declarationOf(source)]
    : readInstance(
        instanceOf(source, resolve),
        logger,
        typeof source === 'function' ? source.prototype : undefined,
      );
  return declarations.map((declaration) => toDefinition(declaration, resolve));
}

function instanceOf(source: unknown, resolve: Resolve): object {
  if (typeof source === 'object' && source !== null) {
    if (!('then' in source)) return source;
    throw new ToolDefinitionError('missing_tool', 'A promise is not a tool. Await it first.');
  }
  if (typeof source === 'function' && source.prototype) {
    try {
      // Under standard decorators, a method that another decorator wrapped shows only once built.
      return instantiate(source as Class, resolve);
    } catch (error) {
      if (hasTools(source)) throw error;
      // That it has no tools is the real fault, and the constructor's error would hide it.
      return Object.create(source.prototype) as object;
    }
  }
  throw new ToolDefinitionError(
    'missing_tool',
    `${preview(source)} is not a tool. Pass a class with @Tool, an instance of one, or the ` +
      `result of defineTool. If it is undefined, look for a circular import.`,
  );
}

export function isToolSource(value: unknown): value is ToolSource {
  if (value instanceof BoundTool || isDefinedTool(value)) return true;
  return Object(value) === value && hasTools(value as object);
}

/** What `loadTool` takes: a registry's options, and the name of the tool. */
export interface LoadToolOptions extends ToolRegistryOptions {
  /** Which tool to load, from a class that has several. */
  name?: string;
}

/** Loads one tool without a registry, with all of a registry's checks. */
export function loadTool<Origin>(
  source: TypedSource<Origin>,
  options?: LoadToolOptions,
): LoadedTool<Origin>;
export function loadTool(source: ToolSource, options?: LoadToolOptions): LoadedTool;
export function loadTool(source: ToolSource, options: LoadToolOptions = {}): LoadedTool {
  requireKnownOptions('loadTool', options, [...REGISTRY_OPTIONS, 'name']);
  const settings = new RegistrySettings({ ...options, interceptors: [] });
  const definitions = definitionsOf(source, settings);
  const [chosen, another] = definitions.filter(({ name }) => name === (options.name ?? name));
  if (chosen === undefined || another !== undefined) {
    const names = definitions.map(({ name }) => name).join(', ');
    const owner = definitions[0]?.owner.split('.')[0] ?? 'loadTool';
    throw invalidOption(owner, `say which tool is meant. Pass { name } with one of ${names}`);
  }
  // They become the tool's own, so that registering it later loses no guard.
  const interceptors = options.interceptors?.map((source) =>
    buildInterceptor(source, settings.resolve, 'loadTool'),
  );
  const tool = new BoundTool(chosen, settings, { interceptors });
  if (options.neural) tool.connectToNeural(options.neural);
  return tool;
}

/** Another system's tool, as `importTool` takes it. */
export interface ImportedTool extends Omit<ToolOptions, 'bind' | 'name'>, RunOptions {
  name: string;
  /** Where it comes from, for messages, such as `MCP server "files"`. */
  source: string;
  interceptors?: readonly InterceptorSource[];
  /**
   * The other system's JSON Schema of its results, or a function that gives it when it is first
   * read. It is shown, and unlike `returns` never enforced.
   */
  uncheckedReturns?: object | (() => object | undefined) | undefined;
  /** Gets the validated root value whole. It may be a generator. An external tool's is never called. */
  run(args: unknown, context: ToolContext): unknown;
  /** @internal */
  holdFarSide?: ToolDefinition['holdFarSide'];
  /** @internal */
  mayLackData?: Declaration['mayLackData'];
}

/**
 * Makes a `LoadedTool` of another system's tool: its name is mended, and no field is reserved.
 *
 * Formats are checked loosely, so that nothing is refused which the source takes. A time may lack
 * its zone, and a UUID its hyphens. A URI or an email address may be in any script.
 */
export function importTool(tool: ImportedTool): LoadedTool {
  const {
    source,
    run,
    holdFarSide,
    uncheckedReturns,
    mayLackData,
    interceptors = [],
    ...options
  } = tool;
  const owner = `${preview(tool.name)} of ${source}`;
  const { endsRun, external, retain } = tool;
  if (typeof run !== 'function' && !external) {
    throw invalidOption(owner, 'importTool needs a run function');
  }
  checkToolOptions({ endsRun, external, retain }, owner, RUN_OPTION_RULES);
  const declaration: Declaration = {
    owner,
    options: { ...options, name: mendName(tool.name) },
    method: run as Declaration['method'],
    instance: tool,
    contextIndexes: [],
    interceptors,
    prompt: undefined,
    isImported: true,
    uncheckedReturns,
    mayLackData,
  };
  const settings = new RegistrySettings();
  return new BoundTool({ ...toDefinition(declaration, settings.resolve), holdFarSide }, settings);
}

/** Loads the tools of a class that a container builds afresh for each call. */
export function loadPerCallClass(
  type: Class,
  instanceFor: (context: ToolContext) => MaybePromise<object>,
  resolve: Resolve,
): LoadedTool[] {
  const settings = new RegistrySettings({ resolve });
  return definitionsOf(Object.create(type.prototype) as object, settings).map((definition) => {
    const run: ToolDefinition['run'] = (value, context) =>
      andThen(instanceFor(context), (instance) => definition.run(value, context, instance));
    return new BoundTool({ ...definition, run }, settings);
  });
}

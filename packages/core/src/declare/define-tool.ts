import type { ToolContext } from '../call/context';
import type { InterceptorSource } from '../call/interceptor';
import { checkPositions } from '../prompt/positions';
import { ToolDefinitionError } from '../types/errors';
import type { ChatToolPosition, DeskToolPosition } from '../types/positions';
import type { Prompt, PromptContext } from '../types/tool';
import type { RunParameters } from './args';
import { type Declaration, promptSourceOf } from './declaration';
import { refuseGuardsOfARun } from './external';
import {
  type BindOf,
  checkToolOptions,
  invalidOption,
  type OptionRules,
  RUN_OPTION_RULES,
  type RunOptions,
  TOOL_OPTION_RULES,
  type ToolOptions,
} from './options';
import { checkInterceptorSource } from './resolve';
import type { Checked, OriginOf, RunResult } from './result-type';

/** What `defineTool` takes: the options of `Tool`, and a field for each other decorator. */
export interface DefineToolOptions<Params, Bind, Deps, Returns = Schema>
  extends ToolOptions<Params, Bind, Returns>, RunOptions {
  name: string;
  /** Passes the `ToolContext` to `run`, after the arguments. */
  mergeContext?: boolean;
  /** Where the text of `formatToPrompt` goes for each family of model. */
  promptPosition?:
    | readonly [chat: ChatToolPosition | null, desk: DeskToolPosition | null]
    | { chat: ChatToolPosition | null; desk: DeskToolPosition | null };
  formatToPrompt?(context: PromptContext<Deps>): string | Prompt | null | undefined;
  /** They wrap this tool, the first one outermost. */
  interceptors?: readonly InterceptorSource[];
}

type Schema = object | undefined;
type Untyped = Record<string, unknown>;
type Given<Params, Bind> = RunParameters<Params, Bind, Untyped>;

type Runnable<Params, Bind, Deps, Returns> = DefineToolOptions<Params, Bind, Deps, Returns> & {
  run: (...args: [...Given<Params, Bind>, context: ToolContext<Deps>]) => RunResult<Returns>;
};

const DECLARE = Symbol.for('toolwright.definedTool');

/** What `defineTool` gives: a source for `register`, `loadTool` or `callTool`. */
export interface DefinedTool<Origin = unknown> {
  readonly name: string;
  readonly description: string;
  /** Carries the type of its results. It is never set. */
  readonly '~origin'?: Origin;
  /** @internal */
  readonly [DECLARE]: () => Declaration;
}

const isFunction = (value: unknown) => typeof value === 'function';

const RULES: OptionRules = {
  ...TOOL_OPTION_RULES,
  ...RUN_OPTION_RULES,
  run: ['anything', () => true],
  mergeContext: ['true or false', (value) => typeof value === 'boolean'],
  promptPosition: ['[chat, desk]', (value) => typeof value === 'object' && value !== null],
  formatToPrompt: ['a function', isFunction],
  interceptors: ['a list of interceptors', Array.isArray],
};

/** Declares a tool without decorators. */
export function defineTool<Deps = unknown, const Returns extends Schema = Schema>(
  options: DefineToolOptions<undefined, undefined, Deps, Returns> & {
    run: (context: ToolContext<Deps>) => RunResult<Returns>;
  },
): DefinedTool<OriginOf<Returns>>;
export function defineTool<
  const Params extends object,
  const Bind extends NonNullable<BindOf<Params>>,
  Deps = unknown,
  const Returns extends Schema = Schema,
>(options: Runnable<Params, Bind, Deps, Returns> & { bind: Bind }): DefinedTool<OriginOf<Returns>>;
export function defineTool<Deps = unknown, const Returns extends Schema = Schema>(
  options: DefineToolOptions<Schema, undefined, Deps, Returns> & {
    external: true;
    run?: undefined;
  },
): DefinedTool<OriginOf<Returns>>;
export function defineTool<
  const Params extends Schema = undefined,
  Deps = unknown,
  const Bind extends BindOf<Params> = undefined,
  const Returns extends Schema = Schema,
>(options: Runnable<Params, Bind, Deps, Returns>): DefinedTool<OriginOf<Returns>>;
// If all fail, TypeScript explains only the last. This one adds nothing but a short explanation.
export function defineTool<
  const Params extends Schema = undefined,
  Deps = unknown,
  const Bind extends BindOf<Params> = undefined,
  const Returns extends Schema = Schema,
  const Result = RunResult<Returns>,
>(
  options: DefineToolOptions<Params, Bind, Deps, Returns> & {
    run: (
      ...args: [...Given<Params, Bind>, context: ToolContext<Deps>]
    ) => Checked<Result, NoInfer<Returns>>;
  },
): DefinedTool<OriginOf<Returns>>;
export function defineTool(
  options: DefineToolOptions<unknown, readonly string[] | undefined, unknown, Schema> & {
    run?: unknown;
  },
): DefinedTool {
  const owner = `defineTool(${JSON.stringify(options?.name) ?? ''})`;
  checkToolOptions(options, owner, RULES);
  const { run, mergeContext, promptPosition, formatToPrompt, interceptors = [], ...rest } = options;
  for (const source of interceptors) checkInterceptorSource(source, owner);
  const [chat, desk] =
    promptPosition && 'chat' in promptPosition
      ? [promptPosition.chat, promptPosition.desk]
      : (promptPosition ?? []);
  const positions = promptPosition && checkPositions(chat, desk, owner);

  const declare = (): Declaration => {
    if (options.external) {
      refuseGuardsOfARun(owner, interceptors);
      if (run !== undefined) {
        throw invalidOption(owner, 'an external tool is never run. Remove run, or external');
      }
    } else if (typeof run !== 'function') {
      const message = `${owner}: a tool needs a run function, and it has none. Add run(args).`;
      throw new ToolDefinitionError('missing_run', message);
    }
    return {
      owner,
      options: rest,
      method: run as Declaration['method'],
      instance: options,
      contextIndexes: mergeContext ? [] : undefined,
      interceptors,
      prompt: promptSourceOf(owner, positions, formatToPrompt, 'promptPosition: [chat, desk]'),
    };
  };
  return { name: options.name, description: options.description, [DECLARE]: declare };
}

export function isDefinedTool(source: unknown): source is DefinedTool {
  return DECLARE in Object(source);
}

export function declarationOf(tool: DefinedTool): Declaration {
  return tool[DECLARE]();
}

import type {
  DynamicStructuredTool,
  StructuredToolInterface,
  ToolRunnableConfig,
} from '@langchain/core/tools';
import type * as asModule from '@langchain/core/tools' with { 'resolution-mode': 'import' };
import {
  cloneJson,
  lazy,
  ToolExecutionError,
  type ToolReturn,
  type ToolView,
  withShownError,
} from '../../core/src';
import { answer, type RunConfig } from './answer';
import { langChain } from './library';
import { toToolMessage } from './messages';

/** LangChain's CommonJS and ES module builds take each other's tools, but their types differ. */
type ToolOfEitherBuild = StructuredToolInterface & asModule.StructuredToolInterface;

/** Where `toLangChain` gets each call's `deps` and approval. */
export interface ToLangChainOptions<Deps = unknown> {
  /** The `deps` of every call. */
  deps?: Deps;
  /**
   * Gives each call's `deps`, for an agent that is built once and serves many users. It reads the
   * run's `context`, or on 0.3 its `configurable`.
   */
  depsFrom?: (config: RunConfig) => Deps | Promise<Deps>;
  /**
   * Decides on a call that `@RequireApproval` holds. Without it, such a call is denied. Only `true`
   * approves. If the final arguments differ from the model's, a graph keeps them in its checkpoint,
   * as the result of a task named `toolwright_approval`. That task also shows in a stream of
   * `updates`.
   */
  approve?: (call: ToolReturn['meta'], config: RunConfig) => boolean | Promise<boolean>;
}

type OptionsOf<Deps> = undefined extends Deps
  ? [options?: ToLangChainOptions<Deps>]
  : [options: ToLangChainOptions<Deps> & ({ deps: unknown } | { depsFrom: unknown })];

/** Shows its schema to models, but leaves validation to the registry, which can mend arguments. */
const registryToolClass = lazy(() => {
  const Base = langChain().DynamicStructuredTool;
  return class RegistryTool extends Base {
    override call: DynamicStructuredTool['call'] = (...args) => {
      const lenient: unknown = Object.create(this, { schema: { value: {} } });
      return Reflect.apply(Base.prototype.call, lenient, args);
    };
  };
});

/**
 * The `tools` of `createAgent`, `ToolNode` or `bindTools`.
 *
 * A tool that is disabled or forbidden later stays in the list, but no longer runs. The run's
 * signal is the tool's.
 *
 * A call is answered with a `ToolMessage` that holds the result's text, images and files, with
 * `status: 'error'` for a failure. For a tool with `returns`, its `artifact` is the declared
 * fields. Invoked with bare arguments, a tool gives its text or throws a `ToolExecutionError`,
 * which holds nothing that `formatError` hid.
 *
 * A generator's values go to the `handleToolEvent` callback, which `@langchain/core` 0.3 and 1.0
 * lack. A release before 0.3.44 takes no JSON Schema, and is refused on first use.
 */
export function toLangChain<Deps>(
  tools: ToolView<Deps>,
  ...[options = {}]: OptionsOf<NoInfer<Deps>>
): ToolOfEitherBuild[] {
  if (typeof tools?.dispatch !== 'function') {
    throw new TypeError('toLangChain takes a ToolRegistry, or a view of one.');
  }
  const RegistryTool = registryToolClass();
  const { deps, depsFrom, approve } = options;
  // With `depsFrom`, the caller is known only once a call is made.
  const offered = depsFrom ? tools : tools.allowedNow(deps, 'toLangChain');
  return offered.getSchemas('openai-chat').map(
    ({ function: { name, description, parameters } }) =>
      new RegistryTool({
        name,
        description,
        schema: cloneJson(parameters),
        async func(args: unknown, run, config: ToolRunnableConfig = {}) {
          const id = config.toolCall?.id;
          // Only later releases of version 1 have an event for progress.
          const onProgress = (step: ToolReturn) => run?.handleToolEvent?.(step.resultForLlm);
          const request = { id, name, arguments: args };
          const context = {
            deps: depsFrom ? await depsFrom(config) : deps,
            signal: config.signal,
            onProgress,
          };
          const result = await answer(tools as ToolView, request, context, config, approve);
          if (id) return toToolMessage(result, name, id);
          // With no call to answer, the caller is a program.
          if (!result.ok) throw new ToolExecutionError(withShownError(result));
          return result.resultForLlm;
        },
      }),
  ) as StructuredToolInterface[] as ToolOfEitherBuild[];
}

import type { InterceptorSource } from '../call/interceptor';
import { checkPositions } from '../prompt/positions';
import { preview } from '../support/text';
import type { ChatToolPosition, DeskToolPosition } from '../types/positions';
import type { Retention } from '../types/tool';
import type { CheckRun } from './args';
import {
  type BindOf,
  checkToolOptions,
  invalidOption,
  isRetention,
  RETENTION,
  type ToolOptions,
} from './options';
import { checkInterceptorSource } from './resolve';
import type { CheckResult } from './result-type';
import { type AnyClass, type AnyMethod, type ClassOrMethodDecorator, decorator } from './site';

type CheckMethod<Method, Params, Bind, Returns> = CheckRun<Method, Params, Bind> &
  CheckResult<Method, Returns>;

type CheckTarget<Target, Params, Bind, Returns> = Target extends AnyClass
  ? InstanceType<Target> extends { run: infer Run }
    ? CheckMethod<Run, Params, Bind, Returns>
    : unknown
  : Target extends AnyMethod
    ? CheckMethod<Target, Params, Bind, Returns>
    : { '@Tool must stand on a class or a method': true };

export interface ToolDecorator<Params, Bind, Returns> {
  /** One signature serves each place and dialect, so that a mistake gets one message. */
  <Target extends object, Method extends AnyMethod = never>(
    // A legacy decorator of a method is given the prototype, and the method in its descriptor.
    target: Target &
      ([Method] extends [never] ? CheckTarget<Target, Params, Bind, Returns> : unknown),
    place?: string | symbol | ClassDecoratorContext | { kind: 'method' },
    descriptor?: TypedPropertyDescriptor<Method> & CheckMethod<Method, Params, Bind, Returns>,
  ): void;
  /** No call fits this. Only an overloaded type passes for a `MethodDecorator` of any method. */
  (...none: [never, never, never, never]): void;
}

/**
 * Makes a tool of a class with a `run` method, or of one method of a service.
 *
 * The decorator only records, so a decorated method stays an ordinary method. The method is looked
 * up at each call, so `jest.spyOn` works after `register`. Guards hold when other decorators wrap,
 * bind or proxy the method or its class.
 *
 * The tools of one class share one instance. The class is built with no arguments unless the
 * registry has `resolve`, and `register` warns if its constructor takes any. An instance may define
 * these members:
 *
 * - `toolName` and `toolDescription` are read once at load, so two configured instances can serve
 *   together. They are allowed only on a class of one tool.
 * - `formatOutput(value, toolName)` gives the text that the model gets.
 * - `formatToPrompt(ctx)` adds to the prompt, where `PromptPosition` says.
 *
 * A subclass inherits its parent's options one by one, and may override them. Its interceptors go
 * inside the parent's, except that a guard replaces the parent's guard of the same kind. `Allow`
 * rules add up.
 *
 * @example
 * ```ts
 * import { Type } from 'typebox';
 * import { type Args, loadTool, Tool } from 'toolwright';
 *
 * const Params = Type.Object({ name: Type.String() });
 *
 * @Tool({ description: 'Greets a person.', params: Params })
 * class Greet {
 *   run({ name }: Args<typeof Params>) {
 *     return `Hello, ${name}.`;
 *   }
 * }
 *
 * console.log(loadTool(Greet).callSync({ name: 'Ada' }).origin); // => Hello, Ada.
 * ```
 */
export function Tool<
  const Params extends object | undefined = undefined,
  const Bind extends BindOf<Params> = undefined,
  const Returns extends object | undefined = object | undefined,
>(options: ToolOptions<Params, Bind, Returns>): ToolDecorator<Params, Bind, Returns> {
  if (typeof options === 'function') checkToolOptions(undefined, (options as AnyClass).name);
  return decorator('Tool', ({ label, notes }) => {
    checkToolOptions(options, label);
    if (notes.tool) throw invalidOption(label, '@Tool stands here twice. Keep one');
    notes.tool = { ...options };
  });
}

export interface MergeContextDecorator extends ClassOrMethodDecorator {
  (target: object, key: string | symbol | undefined, parameterIndex: number): void;
}

/**
 * Marks the parameter that gets the `ToolContext`. On a method or class, it follows the arguments.
 *
 * @example
 * ```ts
 * import { MergeContext, Tool, ToolContext, ToolRegistry } from 'toolwright';
 *
 * @Tool({ description: 'Names the signed-in user.' })
 * class WhoAmI {
 *   run(@MergeContext() ctx: ToolContext<{ user: string }>) {
 *     return ctx.deps.user;
 *   }
 * }
 *
 * const registry = new ToolRegistry().register(WhoAmI);
 * const result = await registry.call({ name: 'who_am_i' }, { deps: { user: 'Ada' } });
 * console.log(result.origin); // => Ada
 * ```
 */
export function MergeContext(): MergeContextDecorator {
  return decorator(
    'MergeContext',
    ({ notes, parameterIndex }) => {
      notes.contextIndexes ??= [];
      if (parameterIndex !== undefined) notes.contextIndexes.push(parameterIndex);
    },
    { onParameters: true },
  );
}

/**
 * Says where the text of `formatToPrompt` goes for each family of model. `null` is silence.
 *
 * `formatToPrompt` runs on every request for each offered tool, and once for a class of several
 * tools. It is not called for a family whose position is `null`.
 *
 * - A string is literal text, braces and all. A `Prompt` is rendered with the same context.
 * - `''`, `null` and `undefined` add nothing.
 * - A throw is logged as an error. It adds nothing, and other tools go on.
 * - Anything else, a promise included, is a `ProtocolError` (`tool_format_to_prompt`).
 *
 * A tool may not write to the user's intent (`reformat_input_prompt`, `purpose_prompt`,
 * `prefix_prompt`) or to history (`conversation_msgs`, `intermediate_msgs`,
 * `original_desk_screenshot_prompt`).
 *
 * @example
 * ```ts
 * import { PromptPosition, Tool, ToolRegistry } from 'toolwright';
 *
 * @Tool({ description: 'Empties the cart.' })
 * @PromptPosition('system_msg_prompt', null)
 * class EmptyCart {
 *   run() {}
 *
 *   formatToPrompt() {
 *     return 'Ask before you empty the cart.';
 *   }
 * }
 *
 * const prompts = new ToolRegistry().register(EmptyCart).renderPrompts('chat');
 * console.log(prompts.system_msg_prompt); // => Ask before you empty the cart.
 * ```
 */
export function PromptPosition(
  chat: ChatToolPosition | null,
  desk: DeskToolPosition | null,
): ClassOrMethodDecorator {
  return decorator('PromptPosition', ({ label, notes }) => {
    if (notes.positions) throw invalidOption(label, '@PromptPosition stands here twice. Keep one');
    notes.positions = checkPositions(chat, desk, label);
  });
}

/**
 * Asks the model for the reason of each call, or never does, whatever the registry's setting.
 *
 * The schema gains an optional string, `toolcall_reason`. That field is always taken out before any
 * other hook, whether or not it was advertised. An imported tool that declares such a field keeps
 * it and receives it.
 *
 * @example
 * ```ts
 * import { ThinkAugment, Tool, ToolRegistry } from 'toolwright';
 *
 * @Tool({ description: 'Restarts the server.' })
 * @ThinkAugment()
 * class Restart {
 *   run() {}
 * }
 *
 * const registry = new ToolRegistry().register(Restart);
 * console.log(JSON.stringify(registry.getSchemas()).includes('toolcall_reason')); // => true
 * const result = await registry.call({ name: 'restart', arguments: { toolcall_reason: 'Hung.' } });
 * console.log(result.meta.reason); // => Hung.
 * ```
 */
export function ThinkAugment(on = true): ClassOrMethodDecorator {
  return decorator('ThinkAugment', ({ label, notes }) => {
    checkToolOptions({ thinkAugment: on }, label);
    notes.thinkAugment = on;
  });
}

/**
 * Makes a successful call end its chain, with the result as the chain's answer.
 *
 * @example
 * ```ts
 * import { EndsRun, Tool, ToolRegistry } from 'toolwright';
 * import { Chain, ChatLLM } from 'toolwright/agent';
 * import { scriptedModel } from 'toolwright/testing';
 *
 * @Tool({ description: 'Hands the customer to a person.' })
 * @EndsRun()
 * class HandOver {
 *   run() {
 *     return 'A person will write to you.';
 *   }
 * }
 *
 * const llm = new ChatLLM({ model: scriptedModel([{ toolCalls: [{ name: 'hand_over' }] }]) });
 * const chain = new Chain({ name: 'front', llm, tools: new ToolRegistry().register(HandOver) });
 * console.log((await chain.run('Get me a person.')).output); // => A person will write to you.
 * ```
 */
export function EndsRun(): ClassOrMethodDecorator;
export function EndsRun(...given: unknown[]): ClassOrMethodDecorator {
  return flag('EndsRun', 'endsRun', given);
}

/**
 * Marks a tool that the application, the user or a browser answers. Its body is never run.
 *
 * @example
 * ```ts
 * import { External, Tool, ToolRegistry } from 'toolwright';
 * import { Chain, ChatLLM } from 'toolwright/agent';
 * import { scriptedModel } from 'toolwright/testing';
 *
 * @Tool({ description: "Asks the browser for the user's place." })
 * @External()
 * class Locate {}
 *
 * const llm = new ChatLLM({ model: scriptedModel([{ toolCalls: [{ name: 'locate' }] }]) });
 * const chain = new Chain({ name: 'guide', llm, tools: new ToolRegistry().register(Locate) });
 * console.log((await chain.run('Where am I?')).pending?.[0]?.kind); // => result
 * ```
 */
export function External(): ClassOrMethodDecorator;
export function External(...given: unknown[]): ClassOrMethodDecorator {
  return flag('External', 'external', given);
}

function flag(name: string, note: 'endsRun' | 'external', given: unknown[]) {
  // Without its parentheses, a decorator would take the place of the class or the method.
  if (given.length > 0) throw invalidOption(`@${name}`, `it takes no arguments. Write @${name}()`);
  return decorator(name, ({ notes }) => void (notes[note] = true));
}

/**
 * Says for how many thinks a result stays whole when room is short. `'always'` goes last.
 *
 * @example
 * ```ts
 * import { loadTool, Retain, Tool } from 'toolwright';
 *
 * @Tool({ description: 'Gives the rules of the audit.' })
 * @Retain('always')
 * class GetRules {
 *   run() {
 *     return 'Report every refund.';
 *   }
 * }
 *
 * console.log(loadTool(GetRules).retain); // => always
 * ```
 */
export function Retain(steps: Retention): ClassOrMethodDecorator {
  if (Object(steps) === steps) throw invalidOption('@Retain', `pass it ${RETENTION}`);
  return decorator('Retain', ({ label, notes }) => {
    if (!isRetention(steps)) {
      throw invalidOption(label, `@Retain got ${preview(steps)}. Pass ${RETENTION}`);
    }
    if (notes.retain) throw invalidOption(label, '@Retain stands here twice. Keep one');
    notes.retain = steps;
  });
}

/**
 * Wraps the tool in interceptors. The first, and the topmost decorator, is outermost.
 *
 * @example
 * ```ts
 * import { Intercept, loadTool, Tool, toolReturn } from 'toolwright';
 *
 * @Tool({ description: 'Gives the card on file.' })
 * @Intercept({
 *   async intercept(_call, next) {
 *     const result = await next();
 *     return result.ok ? toolReturn({ origin: `ending in ${result.resultForLlm.slice(-4)}` }) : result;
 *   },
 * })
 * class GetCard {
 *   run() {
 *     return '4242424242424242';
 *   }
 * }
 *
 * console.log((await loadTool(GetCard).call()).resultForLlm); // => ending in 4242
 * ```
 */
export function Intercept(...interceptors: InterceptorSource[]): ClassOrMethodDecorator {
  return decorator('Intercept', ({ label, notes }) => {
    for (const source of interceptors) checkInterceptorSource(source, label);
    // Decorators run from the bottom up.
    notes.interceptors = [...interceptors, ...(notes.interceptors ?? [])];
  });
}

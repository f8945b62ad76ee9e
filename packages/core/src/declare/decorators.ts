import type { InterceptorSource } from '../call/interceptor';
import { checkPositions } from '../prompt/positions';
import { DESCRIPTION } from '../schema/dto/metadata';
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

/** Makes a tool of a class with a `run` method, or of one method of a service. */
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

/** Marks the parameter that gets the `ToolContext`. On a method or class, it follows the arguments. */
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

/** Says where the text of `formatToPrompt` goes for each family of model. `null` is silence. */
export function PromptPosition(
  chat: ChatToolPosition | null,
  desk: DeskToolPosition | null,
): ClassOrMethodDecorator {
  return decorator('PromptPosition', ({ label, notes }) => {
    if (notes.positions) throw invalidOption(label, '@PromptPosition stands here twice. Keep one');
    notes.positions = checkPositions(chat, desk, label);
  });
}

/** Asks the model for the reason of each call, or never does, whatever the registry's setting. */
export function ThinkAugment(on = true): ClassOrMethodDecorator {
  return decorator('ThinkAugment', ({ label, notes }) => {
    checkToolOptions({ thinkAugment: on }, label);
    notes.thinkAugment = on;
  });
}

/** Makes a successful call end its chain, with the result as the chain's answer. */
export function EndsRun(): ClassOrMethodDecorator;
export function EndsRun(...given: unknown[]): ClassOrMethodDecorator {
  return flag('EndsRun', 'endsRun', given);
}

/** Marks a tool that the application, the user or a browser answers. Its body is never run. */
export function External(): ClassOrMethodDecorator;
export function External(...given: unknown[]): ClassOrMethodDecorator {
  return flag('External', 'external', given);
}

function flag(name: string, note: 'endsRun' | 'external', given: unknown[]) {
  // Without its parentheses, a decorator would take the place of the class or the method.
  if (given.length > 0) throw invalidOption(`@${name}`, `it takes no arguments. Write @${name}()`);
  return decorator(name, ({ notes }) => void (notes[note] = true));
}

/** Says for how many thinks a result stays whole when room is short. `'always'` goes last. */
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

/** Wraps the tool in interceptors. The first, and the topmost decorator, is outermost. */
export function Intercept(...interceptors: InterceptorSource[]): ClassOrMethodDecorator {
  return decorator('Intercept', ({ label, notes }) => {
    for (const source of interceptors) checkInterceptorSource(source, label);
    // Decorators run from the bottom up.
    notes.interceptors = [...interceptors, ...(notes.interceptors ?? [])];
  });
}

/** Describes a field of a DTO to the model, which class-validator has no way to do. */
export function Describe(description: string): PropertyDecorator {
  return (target, key) => Reflect.defineMetadata(DESCRIPTION, description, target, key);
}

import {
  type Class,
  type InterceptorSource,
  isInterceptor,
  type ToolInterceptor,
} from '../call/interceptor';
import type { Logger } from '../support/logger';
import { abandon, isThenable } from '../support/maybe-async';
import { preview } from '../support/text';
import { invalidOption } from './options';

/** Gives an instance of a class, as a DI container does. */
export type Resolve = (type: Class) => unknown;

/** The `resolve` of a registry that was given none. */
export function constructWithoutArguments(logger: Logger): Resolve {
  return (type) => {
    if (takesArguments(type)) {
      logger.warn(
        `The constructor of ${type.name} takes arguments, and is called with none. If it needs ` +
          `them, pass an instance, or give the registry a resolve function.`,
      );
    }
    return new type();
  };
}

/** A class with no constructor of its own hands its arguments to its parent's. */
function takesArguments(type: Class): boolean {
  if (type.length > 0) return true;
  const parent = Object.getPrototypeOf(type) as Class;
  const hasOwnConstructor =
    /\bconstructor\s*\(\)\s*\{(?!\s*super\(\.\.\.arguments)|\bconstructor\s*\([^.)]/;
  return isUserClass(parent) && !hasOwnConstructor.test(String(type)) && takesArguments(parent);
}

/** Built-in parents, such as `EventEmitter`, take only optional arguments. */
const isUserClass = (type: Class) => String(type).startsWith('class');

export function instantiate(type: Class, resolve: Resolve): object {
  const instance = resolve(type);
  if (typeof instance === 'object' && instance !== null && !isThenable(instance)) return instance;
  abandon(instance);
  const got = isThenable(instance) ? 'a promise' : preview(instance);
  throw invalidOption(type.name, `resolve gave ${got}. Make it return an instance, synchronously`);
}

export function checkInterceptorSource(source: unknown, owner: string): void {
  if (isInterceptor(source) || (typeof source === 'function' && source.prototype)) return;
  throw notAnInterceptor(source, owner);
}

export function buildInterceptor(
  source: InterceptorSource,
  resolve: Resolve,
  owner: string,
): ToolInterceptor {
  checkInterceptorSource(source, owner);
  const interceptor = isInterceptor(source) ? source : instantiate(source, resolve);
  if (isInterceptor(interceptor)) return interceptor;
  throw notAnInterceptor(source, owner);
}

function notAnInterceptor(source: unknown, owner: string) {
  const fix =
    'Pass an object or a class with an advertise, prepare or intercept method, or another hook';
  return invalidOption(owner, `${preview(source)} is not an interceptor. ${fix}`);
}

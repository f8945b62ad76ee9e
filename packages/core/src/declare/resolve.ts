import {
  type Class,
  type InterceptorSource,
  isInterceptor,
  type ToolInterceptor,
} from '../call/interceptor';
import { abandon, isThenable } from '../support/maybe-async';
import { preview } from '../support/text';
import { invalidOption } from './options';

/** Gives an instance of a class, as a DI container does. */
export type Resolve = (type: Class) => unknown;

export const construct: Resolve = (type) => new type();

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
  const fix = 'Pass an object or a class with an advertise, prepare or intercept method';
  return invalidOption(owner, `${preview(source)} is not an interceptor. ${fix}`);
}

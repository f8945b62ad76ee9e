import type { InjectionToken, Provider } from '@nestjs/common' with { 'resolution-mode': 'import' };
import {
  type BoundTool,
  type Class,
  hasTools,
  isToolSource,
  loadPerCallClass,
  toArray,
  type ToolContext,
  type ToolSource,
} from '../../core/src';
import type { Application, NestModule, Wrapper } from './application';
import { resolverOf } from './resolver';

/** Marks a module as one of ours, and says what it was given. */
export const LISTING = Symbol('toolwright.listing');
const SERIAL = Symbol('toolwright.serial');

export interface Listing {
  providers: readonly Provider[];
}

/** One provider, in the module that builds it. */
export interface Provided {
  module: NestModule;
  wrapper: Wrapper;
}

let modulesMade = 0;

export function listingProviders(providers: readonly Provider[]): Provider[] {
  return [
    { provide: LISTING, useFactory: (): Listing => ({ providers }) },
    // Nest 10 takes two modules for one if they print alike, whatever their namespaces and guards.
    { provide: SERIAL, useValue: ++modulesMade },
  ];
}

export const tokenOf = (provider: Provider): InjectionToken =>
  typeof provider === 'function' ? provider : provider.provide;

export const listingOf = (module: NestModule) =>
  module.providers.get(LISTING)?.instance as Listing | undefined;

export function listedIn(module: NestModule): Provided[] {
  const tokens = new Set(listingOf(module)?.providers.map(tokenOf));
  return Array.from(tokens, (token) => ({
    module,
    wrapper: module.providers.get(token) as Wrapper,
  }));
}

/** The providers of the application's own modules. An alias would give an instance twice. */
export function existingProviders(app: Application): Provided[] {
  return app
    .modules()
    .filter((module) => !listingOf(module))
    .flatMap((module) => Array.from(module.providers.values(), (wrapper) => ({ module, wrapper })))
    .filter(({ wrapper }) => !wrapper.isAlias);
}

/**
 * The tools among a module's providers. The rest are there to be injected. With `prefersExisting`,
 * a class that the application also provides runs on the application's instance.
 */
export function findTools(listing: Listing, app: Application, prefersExisting: boolean) {
  const own = app.modules().find((module) => listingOf(module) === listing) as NestModule;
  const existing = prefersExisting ? existingProviders(app) : [];
  const tools = listedIn(own).flatMap((listed) => {
    const { token } = listed.wrapper;
    const isBareClass = listing.providers.findLast((one) => tokenOf(one) === token) === token;
    const twin = isBareClass && existing.findLast(({ wrapper }) => wrapper.token === token);
    return (isBareClass ? toolsOrStandIns : toolsOf)(twin || listed, app);
  });
  return [...new Set(tools)];
}

const isBuiltPerCall = (wrapper: Wrapper) =>
  wrapper.isTransient || !wrapper.isDependencyTreeStatic();

export function toolsOf({ module, wrapper }: Provided, app: Application): ToolSource[] {
  if (!isBuiltPerCall(wrapper)) return toArray(wrapper.instance).filter(isToolSource);
  const type = toolClassOf(wrapper);
  if (type === undefined) return [];
  const moduleRef = app.moduleRefOf(module);
  const instanceFor = ({ deps }: ToolContext) => {
    // Nest tells contexts apart by identity.
    const contextId = { id: Math.random() };
    moduleRef.registerRequestByContextId(deps ?? {}, contextId);
    return moduleRef.resolve<unknown, object>(wrapper.token, contextId);
  };
  return loadPerCallClass(type, instanceFor, resolverOf(moduleRef));
}

/** The class with `@Tool` whose place this provider has taken, as a test's mock does. */
export function replacedClassOf({ token, instance }: Wrapper): Class | undefined {
  const isReplaced =
    typeof token === 'function' && hasTools(token) && Object(instance) === instance;
  return isReplaced ? (token as Class) : undefined;
}

/** A replacement with no tools of its own runs under the declarations and guards of its token. */
export function toolsOrStandIns(provided: Provided, app: Application): ToolSource[] {
  const own = toolsOf(provided, app);
  const type = replacedClassOf(provided.wrapper);
  if (own.length > 0 || type === undefined) return own;
  const standIn = provided.wrapper.instance as Record<string, unknown>;
  const tools = loadPerCallClass(type, () => standIn, resolverOf(app.moduleRefOf(provided.module)));
  return (tools as BoundTool[]).filter(({ definition }) => {
    const [, method = 'run'] = definition.owner.split('.');
    return typeof standIn[method] === 'function';
  });
}

/** The provider's class, if that has `@Tool`. One that is built for each call has no instance yet. */
export function toolClassOf(wrapper: Wrapper): Class | undefined {
  const { instance, metatype, inject, isAlias, token } = wrapper;
  // The prototype is asked, as a client that is a proxy may answer to any property.
  const candidates = isBuiltPerCall(wrapper)
    ? [isAlias ? inject?.[0] : metatype, token]
    : [instance && (Object.getPrototypeOf(instance) as object | null)?.constructor];
  return candidates.find((type): type is Class => typeof type === 'function' && hasTools(type));
}

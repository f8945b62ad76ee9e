import type { InjectionToken, Provider } from '@nestjs/common' with { 'resolution-mode': 'import' };
import type { ModuleRef } from '@nestjs/core' with { 'resolution-mode': 'import' };
import {
  type Class,
  hasTools,
  isToolSource,
  loadPerCallClass,
  toArray,
  type ToolContext,
  type ToolSource,
} from '../../core/src';
import { isNestError, resolverOf } from './module-ref';

export const tokenOf = (provider: Provider): InjectionToken =>
  typeof provider === 'function' ? provider : provider.provide;

/** The tools among a module's providers. The rest are there to be injected. */
export function findTools(providers: readonly Provider[], moduleRef: ModuleRef): ToolSource[] {
  // As in Nest, the last provider of a token wins. An alias gives an instance a second time.
  const winners = new Map(providers.map((provider) => [tokenOf(provider), provider]));
  return [...new Set([...winners.values()].flatMap((provider) => toolsOf(provider, moduleRef)))];
}

function toolsOf(provider: Provider, moduleRef: ModuleRef): ToolSource[] {
  const token = tokenOf(provider);
  try {
    return toArray(moduleRef.get<unknown>(token)).filter(isToolSource);
  } catch (error) {
    if (!isNestError(error, 'InvalidClassScopeException')) throw error;
  }
  const type = toolClassOf(provider);
  if (type === undefined) return [];
  const instanceFor = ({ deps }: ToolContext) => {
    // Nest tells contexts apart by identity.
    const contextId = { id: Math.random() };
    moduleRef.registerRequestByContextId(deps ?? {}, contextId);
    return moduleRef.resolve<unknown, object>(token, contextId);
  };
  return loadPerCallClass(type, instanceFor, resolverOf(moduleRef));
}

/** A provider that is built for each call has no instance yet, so its class must tell. */
function toolClassOf(provider: Provider): Class | undefined {
  const { useClass, useExisting } = provider as { useClass?: unknown; useExisting?: unknown };
  return [useClass, useExisting, tokenOf(provider)].find(
    (type): type is Class => typeof type === 'function' && hasTools(type),
  );
}

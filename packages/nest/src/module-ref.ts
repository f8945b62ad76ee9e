import type { FactoryProvider } from '@nestjs/common' with { 'resolution-mode': 'import' };
import type { ModuleRef } from '@nestjs/core' with { 'resolution-mode': 'import' };
import { type Class, ToolDefinitionError } from '../../core/src';

/** The token under which each of our modules has its own `ModuleRef`. */
export const MODULE_REF = Symbol('toolwright.moduleRef');

type NestCore = { ModuleRef: typeof ModuleRef };

/**
 * Nest is an ES module. Under Jest only one of `import` and `require` can load it, and under tsx
 * each gives a copy of its own. So both are tried, and the container picks the one that it knows.
 */
export async function moduleRefProvider(): Promise<FactoryProvider> {
  const tokens = new Set<typeof ModuleRef>();
  let cause: unknown;
  for (const load of [() => import('@nestjs/core'), () => require('@nestjs/core') as NestCore]) {
    try {
      tokens.add((await load()).ModuleRef);
    } catch (error) {
      cause ??= error;
    }
  }
  return {
    provide: MODULE_REF,
    inject: Array.from(tokens, (token) => ({ token, optional: true })),
    useFactory(...found: (ModuleRef | undefined)[]) {
      const moduleRef = found.find(Boolean);
      if (moduleRef) return moduleRef;
      const message = "ToolwrightModule cannot load the application's copy of @nestjs/core.";
      throw new Error(message, { cause });
    },
  };
}

/** Matches by name, since the class is in a package that may not be loadable from here. */
export function isNestError(error: unknown, name: string): boolean {
  return Object(error).constructor?.name === name;
}

/** The registry's `resolve`: a provider from anywhere in the application, or else a new instance. */
export function resolverOf(moduleRef: ModuleRef) {
  return (type: Class): unknown => {
    try {
      return moduleRef.get(type, { strict: false });
    } catch (cause) {
      if (!isNestError(cause, 'UnknownElementException')) throw cause;
      if (!needsInjection(type)) return new type();
      throw new ToolDefinitionError(
        'invalid_option',
        `${type.name} has dependencies, and is not a provider, so Nest cannot build it. ` +
          `Add it to the providers of a module.`,
        { cause },
      );
    }
  };
}

function needsInjection(type: Class): boolean {
  const declares = (key: string) => Reflect.getMetadata(key, type)?.length > 0;
  const keys = ['design:paramtypes', 'self:paramtypes', 'self:properties_metadata'];
  return type.length > 0 || keys.some(declares);
}

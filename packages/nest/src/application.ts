import type { FactoryProvider, InjectionToken } from '@nestjs/common' with {
  'resolution-mode': 'import',
};
import type { ModuleRef } from '@nestjs/core' with { 'resolution-mode': 'import' };

/** The token under which each of our modules has its view of the application. */
export const APPLICATION = Symbol('toolwright.application');

/** Nest's record of one provider in one module. */
export interface Wrapper {
  token: InjectionToken;
  instance: unknown;
  metatype: unknown;
  inject?: unknown[] | null;
  isAlias?: boolean;
  isTransient: boolean;
  isDependencyTreeStatic(): boolean;
}

export interface NestModule {
  providers: Map<unknown, Wrapper>;
}

export interface Application {
  /** That of the module which asked. */
  moduleRef: ModuleRef;
  modules(): NestModule[];
  moduleRefOf(module: NestModule): ModuleRef;
}

type NestCore = { ModuleRef: InjectionToken; ModulesContainer: InjectionToken };

const [OLDEST, NEWEST] = [10, 12];
const SUPPORTED = `toolwright/nest supports Nest ${OLDEST} to ${NEWEST}`;

function installedVersion(): string | undefined {
  try {
    return (require('@nestjs/core/package.json') as { version: string }).version;
  } catch {
    return undefined;
  }
}

/**
 * Nest 12 is an ES module. Under Jest only one of `import` and `require` can load it, and under tsx
 * each gives a copy of its own. So both are tried, and the container picks the one that it knows.
 */
async function loadCopies(): Promise<{ copies: NestCore[]; cause: unknown }> {
  const copies: NestCore[] = [];
  let cause: unknown;
  try {
    copies.push(await import('@nestjs/core'));
  } catch (error) {
    cause = error;
  }
  try {
    copies.push(require('@nestjs/core') as NestCore);
  } catch (error) {
    cause ??= error;
  }
  return { copies, cause };
}

export async function applicationProvider(): Promise<FactoryProvider> {
  const version = installedVersion();
  const major = Number.parseInt(version ?? '');
  const unsupported = () =>
    new Error(`${SUPPORTED}, and this application has ${version ? `Nest ${version}` : 'another'}.`);
  if (major < OLDEST || major > NEWEST) throw unsupported();

  const { copies, cause } = await loadCopies();
  const tokens = copies.flatMap((copy) => [copy.ModuleRef, copy.ModulesContainer]);
  if (!tokens.every(Boolean)) throw unsupported();
  return {
    provide: APPLICATION,
    inject: tokens.map((token) => ({ token, optional: true })),
    useFactory(...found: unknown[]): Application {
      const index = found.findIndex(Boolean);
      if (index < 0) {
        const message = "ToolwrightModule cannot load the application's copy of @nestjs/core.";
        throw new Error(`${message} Bundle both it and toolwright, or neither.`, { cause });
      }
      const [moduleRef, modules] = found.slice(index) as [ModuleRef, Map<string, NestModule>?];
      const methods = ['introspect', 'resolve', 'registerRequestByContextId'];
      if (!modules?.values || !methods.every((name) => name in moduleRef)) throw unsupported();
      return {
        moduleRef,
        modules: () => [...modules.values()],
        moduleRefOf: (module) => module.providers.get(tokens[index])?.instance as ModuleRef,
      };
    },
  };
}

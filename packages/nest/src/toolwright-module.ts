import type { DynamicModule, Provider } from '@nestjs/common' with {
  'resolution-mode': 'import',
};
import type { ModuleRef } from '@nestjs/core' with { 'resolution-mode': 'import' };
import {
  type Class,
  type InterceptorSource,
  ToolDefinitionError,
  type ToolInterceptor,
  ToolRegistry,
} from '../../core/src';
import { findTools, tokenOf } from './find-tools';
import { MODULE_REF, moduleRefProvider, resolverOf } from './module-ref';
import {
  checkOptions,
  checkProviders,
  type RegistryOptions,
  type ToolwrightAsyncOptions,
  type ToolwrightFeatureOptions,
  type ToolwrightModuleOptions,
} from './options';

const OPTIONS = Symbol('toolwright.options');
const REGISTRAR = Symbol('toolwright.registrar');

/** Gives a Nest application one injectable `ToolRegistry`, filled as the application starts. */
export class ToolwrightModule {
  static forRoot(options: ToolwrightModuleOptions = {}): Promise<DynamicModule> {
    checkOptions('forRoot', options);
    const { providers = [], imports, interceptors = [], ...rest } = options;
    const classes = interceptors.filter(isClass);
    return ToolwrightModule.forRootAsync({
      imports,
      providers: [...classes, ...checkProviders(providers)],
      inject: classes,
      useFactory: (...built: ToolInterceptor[]) => ({
        ...rest,
        interceptors: interceptors.flatMap((source) =>
          isClass(source) ? (built[classes.indexOf(source)] ?? []) : source,
        ),
      }),
    });
  }

  static async forRootAsync(options: ToolwrightAsyncOptions): Promise<DynamicModule> {
    checkOptions('forRootAsync', options);
    const { providers = [], imports, inject, useFactory } = options;
    return {
      module: ToolwrightModule,
      global: true,
      imports: imports ?? [],
      providers: [
        ...checkProviders(providers),
        await moduleRefProvider(),
        { provide: OPTIONS, inject, useFactory },
        { provide: ToolRegistry, inject: [OPTIONS, MODULE_REF], useFactory: createRegistry },
        registrar((registry, moduleRef) => registry.register(findTools(providers, moduleRef))),
      ],
      exports: [ToolRegistry],
    };
  }

  /** Adds tools to the registry of `forRoot`, and exports their providers. */
  static async forFeature(feature: Provider[] | ToolwrightFeatureOptions): Promise<DynamicModule> {
    const options: ToolwrightFeatureOptions = Array.isArray(feature)
      ? { providers: feature }
      : feature;
    const { providers = [], imports, ...placement } = options;
    const register = (registry: ToolRegistry, moduleRef: ModuleRef) => {
      const tools = findTools(providers, moduleRef);
      if (tools.length > 0) return registry.register(tools, placement);
      throw new ToolDefinitionError(
        'missing_tool',
        `ToolwrightModule.forFeature: none of its providers has a tool. Add @Tool to one, and ` +
          `give a request-scoped factory the tool's class as its token.`,
      );
    };
    return {
      module: ToolwrightModule,
      imports: imports ?? [],
      providers: [...checkProviders(providers), await moduleRefProvider(), registrar(register)],
      exports: providers.map(tokenOf),
    };
  }
}

const isClass = (source: InterceptorSource): source is Class<ToolInterceptor> =>
  typeof source === 'function' && source.prototype !== undefined && !('intercept' in source);

function createRegistry(options: RegistryOptions | undefined, moduleRef: ModuleRef): ToolRegistry {
  checkOptions("forRootAsync's useFactory", options ?? {});
  const unbuilt = options?.interceptors?.find(isClass);
  if (unbuilt) {
    // Nest is still building providers, so looking one up now could give a half-made instance.
    throw new ToolDefinitionError(
      'invalid_option',
      `ToolwrightModule.forRootAsync: its interceptors must be instances, and ${unbuilt.name} is ` +
        `a class. Add it to providers and inject, and pass on what useFactory is given.`,
    );
  }
  return new ToolRegistry({ ...options, resolve: resolverOf(moduleRef) });
}

/** Registers once every provider is built, so a tool may itself inject the registry. */
function registrar(register: (registry: ToolRegistry, moduleRef: ModuleRef) => unknown): Provider {
  return {
    provide: REGISTRAR,
    inject: [{ token: ToolRegistry, optional: true }, MODULE_REF],
    useFactory(registry: ToolRegistry | undefined, moduleRef: ModuleRef) {
      if (registry) return { onModuleInit: () => void register(registry, moduleRef) };
      throw new Error('ToolwrightModule.forFeature needs ToolwrightModule.forRoot in the app.');
    },
  };
}

import type { DynamicModule, FactoryProvider, Provider } from '@nestjs/common' with {
  'resolution-mode': 'import',
};
import type { ModuleRef } from '@nestjs/core' with { 'resolution-mode': 'import' };
import {
  type Class,
  type InterceptorSource,
  preview,
  type RegisterOptions,
  ToolDefinitionError,
  type ToolInterceptor,
  ToolRegistry,
  type ToolRegistryOptions,
} from '../../core/src';
import { findTools, tokenOf } from './find-tools';
import { MODULE_REF, moduleRefProvider, resolverOf } from './module-ref';

interface Contents {
  /** Those that have tools are registered. The others can be injected into them. */
  providers?: Provider[];
  /** Modules that export what the providers need. */
  imports?: DynamicModule['imports'];
}

type RegistryOptions = Omit<ToolRegistryOptions, 'resolve'>;
type BuiltOptions = Omit<RegistryOptions, 'interceptors'> & {
  interceptors?: readonly ToolInterceptor[];
};

export interface ToolwrightModuleOptions extends Contents, RegistryOptions {}

export interface ToolwrightAsyncOptions extends Contents {
  inject?: FactoryProvider['inject'];
  useFactory: FactoryProvider<BuiltOptions>['useFactory'];
}

export interface ToolwrightFeatureOptions extends Contents, RegisterOptions {}

const OPTIONS = Symbol('toolwright.options');
const REGISTRAR = Symbol('toolwright.registrar');

/** Gives a Nest application one injectable `ToolRegistry`, filled as the application starts. */
export class ToolwrightModule {
  static forRoot(options: ToolwrightModuleOptions = {}): Promise<DynamicModule> {
    const { providers = [], imports, interceptors = [], ...rest } = options;
    refuseToolsOption(rest);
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

function checkProviders(providers: Provider[]): Provider[] {
  const index = providers.findIndex((one) => typeof one !== 'function' && !one?.provide);
  if (index < 0) return providers;
  throw new ToolDefinitionError(
    'invalid_option',
    `ToolwrightModule: providers[${index}] is ${preview(providers[index])}, which is not a Nest ` +
      `provider. Wrap a ready tool as { provide, useValue }. If it is undefined, look for a ` +
      `circular import.`,
  );
}

/** A guess at the option's name would otherwise give an empty registry, and no hint of why. */
function refuseToolsOption(options: object): void {
  if (!('tools' in options)) return;
  const message = 'ToolwrightModule.forRoot: "tools" is not an option. List them in providers.';
  throw new ToolDefinitionError('invalid_option', message);
}

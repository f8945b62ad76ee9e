import type { DynamicModule, Provider } from '@nestjs/common' with {
  'resolution-mode': 'import',
};
import {
  type Class,
  type InterceptorSource,
  type RegisterOptions,
  ToolDefinitionError,
  type ToolInterceptor,
  ToolRegistry,
} from '../../core/src';
import { APPLICATION, type Application, applicationProvider } from './application';
import { discoverTools, warnOfUnregistered } from './discover';
import { findTools, type Listing, LISTING, listingProviders, tokenOf } from './find-tools';
import {
  checkOptions,
  checkProviders,
  type RootOptions,
  type ToolwrightAsyncOptions,
  type ToolwrightFeatureOptions,
  type ToolwrightModuleOptions,
} from './options';
import { resolverOf } from './resolver';

const OPTIONS = Symbol('toolwright.options');
const DISCOVERS = Symbol('toolwright.discovers');
const REGISTRAR = Symbol('toolwright.registrar');

/**
 * Gives a Nest application one injectable `ToolRegistry`, filled as the application starts.
 *
 * Each method gives a promise of a module, which `imports` takes as it is. An unknown or misplaced
 * option stops the start, and so does a major version of Nest other than 10, 11 or 12.
 *
 * With `discover`, a class that is also listed in `forFeature` is registered once, with that
 * feature's namespace and interceptors. It still runs on its own module's instance. Of a class that
 * several modules provide, the last instance is used. Without `discover`, one warning at the start
 * names the providers whose tools nobody registered. `discover: false` silences it.
 *
 * A mock that takes the place of a discovered or listed class runs under that class's schemas and
 * guards. A tool whose method the mock lacks is not registered.
 *
 * An interceptor class in `forRoot` becomes a provider of that module. A class in `Intercept` is
 * looked up among all of the application's providers. It is built with `new` if it is none and has
 * no dependencies. Interceptors are singletons.
 *
 * A request-scoped or transient class is built after validation, inside the interceptors. It has no
 * instance when it is registered. So its `formatToPrompt` and `formatOutput` cannot use what is
 * injected, and `toolName` and `toolDescription` cannot be fields. A request-scoped factory needs
 * the tool's class as its token.
 */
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
    const { providers = [], imports, inject, useFactory, discover } = options;
    const optionsFrom = async (...injected: unknown[]): Promise<RootOptions> => {
      const built = (await useFactory(...injected)) ?? {};
      checkOptions("forRootAsync's useFactory", built);
      return { ...built, discover: built.discover ?? discover };
    };
    return {
      module: ToolwrightModule,
      global: true,
      imports: imports ?? [],
      providers: [
        ...checkProviders(providers),
        ...listingProviders(providers),
        await applicationProvider(),
        { provide: OPTIONS, inject, useFactory: optionsFrom },
        {
          provide: DISCOVERS,
          inject: [OPTIONS],
          useFactory: (root: RootOptions) => root.discover === true,
        },
        { provide: ToolRegistry, inject: [OPTIONS, APPLICATION], useFactory: createRegistry },
        {
          provide: REGISTRAR,
          inject: [ToolRegistry, APPLICATION, LISTING, OPTIONS],
          useFactory: rootRegistrar,
        },
      ],
      exports: [ToolRegistry, DISCOVERS],
    };
  }

  /** Adds tools to the registry of `forRoot`, and exports their providers. */
  static async forFeature(feature: Provider[] | ToolwrightFeatureOptions): Promise<DynamicModule> {
    const options: ToolwrightFeatureOptions = Array.isArray(feature)
      ? { providers: feature }
      : feature;
    const { providers = [], imports, ...placement } = options;
    return {
      module: ToolwrightModule,
      imports: imports ?? [],
      providers: [
        ...checkProviders(providers),
        ...listingProviders(providers),
        await applicationProvider(),
        featureRegistrar(placement),
      ],
      exports: providers.map(tokenOf),
    };
  }
}

const isClass = (source: InterceptorSource): source is Class<ToolInterceptor> =>
  typeof source === 'function' && source.prototype !== undefined && !('intercept' in source);

function createRegistry({ discover: _, ...options }: RootOptions, app: Application): ToolRegistry {
  const unbuilt = options.interceptors?.find(isClass);
  if (unbuilt) {
    // Nest is still building providers, so looking one up now could give a half-made instance.
    throw new ToolDefinitionError(
      'invalid_option',
      `ToolwrightModule.forRootAsync: its interceptors must be instances, and ${unbuilt.name} is ` +
        `a class. Add it to providers and inject, and pass on what useFactory is given.`,
    );
  }
  return new ToolRegistry({ ...options, resolve: resolverOf(app.moduleRef) });
}

/** Registers once every provider is built, so a tool may itself inject the registry. */
function rootRegistrar(
  registry: ToolRegistry,
  app: Application,
  listing: Listing,
  { discover, logger = console }: RootOptions,
) {
  return {
    onModuleInit() {
      const listed = findTools(listing, app, discover === true);
      registry.register(discover ? [...listed, ...discoverTools(app)] : listed);
    },
    onApplicationBootstrap() {
      if (discover === undefined) warnOfUnregistered(app, registry, logger);
    },
  };
}

function featureRegistrar(placement: RegisterOptions): Provider {
  const fromRoot = [ToolRegistry, DISCOVERS].map((token) => ({ token, optional: true }));
  return {
    provide: REGISTRAR,
    inject: [...fromRoot, APPLICATION, LISTING],
    useFactory(
      registry: ToolRegistry | undefined,
      discovers: boolean,
      app: Application,
      listing: Listing,
    ) {
      if (!registry) {
        throw new Error('ToolwrightModule.forFeature needs ToolwrightModule.forRoot in the app.');
      }
      return {
        onModuleInit() {
          const tools = findTools(listing, app, discovers);
          if (tools.length > 0) return void registry.register(tools, placement);
          throw new ToolDefinitionError(
            'missing_tool',
            `ToolwrightModule.forFeature: none of its providers has a tool. Add @Tool to one, and ` +
              `give a request-scoped factory the tool's class as its token.`,
          );
        },
      };
    },
  };
}

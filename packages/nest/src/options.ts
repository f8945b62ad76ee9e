import type { DynamicModule, FactoryProvider, Provider } from '@nestjs/common' with {
  'resolution-mode': 'import',
};
import {
  isRecord,
  preview,
  type RegisterOptions,
  REGISTRY_OPTIONS,
  ToolDefinitionError,
  type ToolInterceptor,
  type ToolRegistryOptions,
  unknownOptions,
} from '../../core/src';

interface Contents {
  /** Those that have tools are registered. The others can be injected into them. */
  providers?: Provider[];
  /** Modules that export what the providers need. */
  imports?: DynamicModule['imports'];
}

interface Discovery {
  /**
   * Registers the `@Tool` methods of every provider in the application, on its own instance.
   * `false` only silences the warning about tools that nobody registered.
   */
  discover?: boolean;
}

export type RootOptions = Omit<ToolRegistryOptions, 'resolve'> & Discovery;
type BuiltOptions = Omit<RootOptions, 'interceptors'> & {
  interceptors?: readonly ToolInterceptor[];
};

/** What `forRoot` takes: providers, `discover`, and the options of `ToolRegistry` but `resolve`. */
export interface ToolwrightModuleOptions extends Contents, RootOptions {}

/** What `forRootAsync` takes. Its interceptors must be instances, so inject them. */
export interface ToolwrightAsyncOptions extends Contents, Discovery {
  /** The providers that `useFactory` is called with. */
  inject?: FactoryProvider['inject'];
  /** Gives the options of `ToolRegistry`, apart from `resolve`. */
  useFactory: FactoryProvider<BuiltOptions>['useFactory'];
}

/** What `forFeature` takes: providers, and the options of `register` for their tools. */
export interface ToolwrightFeatureOptions extends Contents, RegisterOptions {}

const CONTENTS: (keyof Contents)[] = ['providers', 'imports'];
const REGISTRY = [...REGISTRY_OPTIONS.filter((name) => name !== 'resolve'), 'discover'];

const KNOWN = {
  forRoot: [...CONTENTS, ...REGISTRY],
  forRootAsync: [...CONTENTS, 'inject', 'useFactory', 'discover'],
  "forRootAsync's useFactory": REGISTRY,
};

/** An option that is misspelt or misplaced would drop tools or guards in silence. */
export function checkOptions(method: keyof typeof KNOWN, options: unknown): void {
  const known: string[] = KNOWN[method];
  const [unknown] = unknownOptions(options, known);
  const { discover = false } = Object(options) as Discovery;
  if (typeof discover !== 'boolean') {
    const message = `ToolwrightModule: discover must be true or false, but is ${preview(discover)}.`;
    throw new ToolDefinitionError('invalid_option', message);
  }
  if (isRecord(options) && unknown === undefined) return;
  const problem = isRecord(options)
    ? `"${unknown}" is not an option`
    : `${preview(options)} is not an object of options`;
  const message = `ToolwrightModule.${method}: ${problem}. Use ${known.join(', ')}.`;
  throw new ToolDefinitionError('invalid_option', message);
}

export function checkProviders(providers: Provider[]): Provider[] {
  const index = providers.findIndex((one) => typeof one !== 'function' && !one?.provide);
  if (index < 0) return providers;
  throw new ToolDefinitionError(
    'invalid_option',
    `ToolwrightModule: providers[${index}] is ${preview(providers[index])}, which is not a Nest ` +
      `provider. Wrap a ready tool as { provide, useValue }. If it is undefined, look for a ` +
      `circular import.`,
  );
}

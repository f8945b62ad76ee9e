import type { ModuleRef } from '@nestjs/core' with { 'resolution-mode': 'import' };
import { type Class, ToolDefinitionError } from '../../core/src';

const SINGLETON = 0;

/** The registry's `resolve`: a provider from anywhere in the application, or else a new instance. */
export function resolverOf(moduleRef: ModuleRef) {
  return (type: Class): unknown => {
    const scope = scopeOf(type, moduleRef);
    if (scope === SINGLETON) return moduleRef.get(type, { strict: false });
    if (scope === undefined && !needsInjection(type)) return new type();
    throw new ToolDefinitionError(
      'invalid_option',
      scope === undefined
        ? `${type.name} has dependencies, and is not a provider, so Nest cannot build it. ` +
            `Add it to the providers of a module.`
        : `${type.name} is request-scoped or transient, and one instance is needed here. Make it ` +
            `a singleton, or list it in ToolwrightModule.forFeature if it has tools.`,
    );
  };
}

/** `get` cannot tell: Nest 10 answers it with a half-made instance of a request-scoped class. */
function scopeOf(type: Class, moduleRef: ModuleRef): number | undefined {
  try {
    return moduleRef.introspect(type as new () => object).scope;
  } catch {
    return undefined;
  }
}

function needsInjection(type: Class): boolean {
  const declares = (key: string) => Reflect.getMetadata(key, type)?.length > 0;
  const keys = ['design:paramtypes', 'self:paramtypes', 'self:properties_metadata'];
  return type.length > 0 || keys.some(declares);
}

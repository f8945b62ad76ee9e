import { isRecord, isToolSource, ToolRegistry, type ToolSource, ToolView } from '../../../core/src';
import { CliError } from '../errors';

export type Exports = Map<string, unknown>;

/** Only these are awaited, as another exported promise may last as long as the program. */
const MAY_BE_PROMISES = ['default', 'registry', 'tools', 'deps'];

/** A module's exports by name, the same whether it is CommonJS or an ES module. */
export async function exportsOf(namespace: object, chosen: string | undefined): Promise<Exports> {
  const found: Exports = new Map();
  let level: unknown = namespace;
  // CommonJS exports arrive under `default`, and a compiled `export default` under that again.
  for (let depth = 0; depth < 3 && isBag(level); depth++) {
    for (const [name, value] of Object.entries(level)) found.set(name, value);
    level = await level.default;
  }
  for (const name of [...MAY_BE_PROMISES, chosen ?? 'default']) {
    if (found.has(name)) found.set(name, await found.get(name));
  }
  return found;
}

function isBag(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && !(value instanceof ToolView) && !isToolSource(value);
}

/** The exported registry if there is one, and otherwise every exported tool. */
export function findTools(
  path: string,
  all: Exports,
  chosen: string | undefined,
): ToolView | ToolSource[] {
  if (chosen !== undefined && !all.has(chosen)) {
    throw new CliError(`${path} has no export named ${chosen}.`);
  }
  const exported = [...all].filter(([name]) => (chosen ? name === chosen : name !== 'deps'));
  const views = exported.filter(
    (entry): entry is [string, ToolView] => entry[1] instanceof ToolView,
  );
  const candidates = [
    views.filter(([name]) => name === 'default'),
    views.filter(([, view]) => view instanceof ToolRegistry),
    views,
  ].find((some) => some.length > 0);
  if (!candidates) {
    // Only an object that is meant to hold tools is opened: another may be a client or a config.
    const opened = exported.map(([name, value]) =>
      name === (chosen ?? 'tools') && isBag(value) ? Object.values(value) : value,
    );
    return sourcesAmong(opened);
  }

  const [only, another] = new Set(candidates.map(([, view]) => view));
  if (only && !another) return only;
  const names = candidates.map(([name]) => name).join(', ');
  throw new CliError(`${path} exports several registries: ${names}. Choose one with --export.`);
}

function sourcesAmong(values: unknown[]): ToolSource[] {
  const sources = [...new Set(values.flat(2))].filter(isToolSource);
  // An exported instance stands for its class, whose constructor may need arguments.
  const built = new Set<unknown>(sources.map((source) => source.constructor));
  return sources.filter((source) => !built.has(source));
}

import { pathToFileURL } from 'node:url';
import { ToolDefinitionError, ToolRegistry, ToolView } from '../../../core/src';
import { CliError, lineOf } from '../errors';
import { exportsOf, findTools } from './exports';
import { requireFile } from './loader';

export interface ModuleOptions {
  export?: string;
  tsconfig?: string;
  deps?: unknown;
}

export interface ToolModule {
  tools: ToolView;
  deps: unknown;
}

const DECORATORS_HINT =
  '. Set experimentalDecorators in the nearest tsconfig.json, which must include the file, ' +
  'or name another with --tsconfig.';

export async function loadTools(path: string, options: ModuleOptions): Promise<ToolModule> {
  const loaded = await importTools(path, options);
  if (loaded.tools.offered.length === 0) throw noTools(path);
  return loaded;
}

/** What the module's caller may use. With no `deps` there is no caller, and all of it is shown. */
export async function offeredTo({ tools, deps }: ToolModule): Promise<ToolView> {
  return deps === undefined ? tools : tools.allowedIfRestricted(deps);
}

/** Loads what can be loaded, and lists the faults of the rest. */
export async function loadToolsDespiteFaults(path: string, options: ModuleOptions) {
  const faults: unknown[] = [];
  const { register } = ToolRegistry.prototype;
  // A module registers its tools as it loads, and would stop at the first that is at fault.
  ToolRegistry.prototype.register = function (this: ToolRegistry, sources, registerOptions) {
    for (const source of [sources].flat(2)) {
      try {
        register.call(this, source, registerOptions);
      } catch (fault) {
        faults.push(fault);
      }
    }
    return this;
  };
  try {
    const { tools } = await importTools(path, options);
    if (tools.offered.length === 0 && faults.length === 0) throw noTools(path);
    return { tools, faults, isWhole: true };
  } catch (error) {
    const { cause } = error as Error;
    const isDefinitionFault = cause instanceof ToolDefinitionError;
    if (faults.length === 0 && !isDefinitionFault) throw error;
    faults.push(isDefinitionFault ? cause : error);
    return { tools: new ToolRegistry(), faults, isWhole: false };
  } finally {
    ToolRegistry.prototype.register = register;
  }
}

async function importTools(path: string, options: ModuleOptions): Promise<ToolModule> {
  const url = pathToFileURL(requireFile(path)).href;
  try {
    const exported = await exportsOf((await import(url)) as object, options.export);
    const found = findTools(path, exported, options.export);
    const tools = found instanceof ToolView ? found : new ToolRegistry().register(found);
    return { tools, deps: options.deps ?? exported.get('deps') };
  } catch (cause) {
    if (cause instanceof CliError) throw cause;
    const line = lineOf(cause);
    const hint = line.includes('experimental decorators') ? DECORATORS_HINT : '';
    throw new CliError(`${path} could not be loaded: ${line}${hint}`, { cause });
  }
}

function noTools(path: string): CliError {
  return new CliError(
    `${path} has no tools. Export a ToolRegistry that holds some, or classes with @Tool.`,
  );
}

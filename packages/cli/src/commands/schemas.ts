import type { SchemaFormat } from '../../../core/src';
import { loadTools, type ModuleOptions, offeredTo } from '../module/load-tools';
import { printJson } from '../process/output';

interface Options extends ModuleOptions {
  format: SchemaFormat;
  strict?: boolean;
}

export async function schemas(path: string, options: Options) {
  const tools = await offeredTo(await loadTools(path, options));
  printJson(tools.getSchemas(options.format, { strict: options.strict }));
}

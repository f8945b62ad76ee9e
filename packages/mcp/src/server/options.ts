import { requireKnownOptions } from '../../../core/src';
import type { Logger, ToolView } from '../../../core/src';

export interface McpServerOptions {
  /** What clients know the server as. `toolwright` by default. */
  name?: string;
  version?: string;
  /** Advice on using the tools, which a client may show its model. */
  instructions?: string;
  /** Hears of faults that no client is told of. `console` by default. */
  logger?: Logger;
}

const COMMON_OPTIONS = ['name', 'version', 'instructions', 'logger', 'deps'];

/** @internal */
export function checkArguments(
  caller: string,
  tools: unknown,
  options: unknown,
  ownOptions: string[] = [],
): void {
  // By shape, as a command-line tool may have loaded the registry from another copy of this package.
  if (typeof (tools as ToolView | undefined)?.dispatch !== 'function') {
    throw new TypeError(`${caller} takes a ToolRegistry, or a view of one.`);
  }
  requireKnownOptions(caller, options, [...ownOptions, ...COMMON_OPTIONS]);
}

/** @internal */
export const loggerOf = (options: McpServerOptions): Logger => options.logger ?? console;

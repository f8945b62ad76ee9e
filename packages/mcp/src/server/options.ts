import type { Logger } from '../../../core/src';

export interface McpServerOptions {
  /** What clients know the server as. `toolwright` by default. */
  name?: string;
  version?: string;
  /** Advice on using the tools, which a client may show its model. */
  instructions?: string;
  /** Hears of faults that no client is told of. `console` by default. */
  logger?: Logger;
}

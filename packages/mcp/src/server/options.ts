import type { IncomingMessage } from 'node:http';
import { requireKnownOptions } from '../../../core/src';
import type { Logger, ToolView } from '../../../core/src';

/** What both transports take. An unknown option is an error. */
export interface McpServerOptions {
  /** What clients know the server as. `toolwright` by default. */
  name?: string;
  /** What clients are told of the server's version. `0.0.0` by default. */
  version?: string;
  /** Advice on using the tools, which a client may show its model. */
  instructions?: string;
  /** Hears of faults that no client is told of. `console` by default. */
  logger?: Logger;
}

type Refusal = undefined | null | false;
/**
 * Gets Node's request before its body is read, and gives its `deps`, or a falsy value to refuse.
 */
export type Authenticate<Deps> = (
  request: IncomingMessage,
) => Deps | Refusal | Promise<Deps | Refusal>;

/** Where `serveMcpHttp` listens, and whom it lets in. */
export interface McpHttpOptions<Deps = unknown> extends McpServerOptions {
  /** A free one by default. */
  port?: number;
  /**
   * The address to bind. `127.0.0.1` by default. Beyond loopback, the server warns if there is no
   * `authenticate`.
   */
  host?: string;
  /**
   * Host names that the `Host` header may have, besides loopback's and `host`. Any other gets 403.
   */
  allowedHosts?: readonly string[];
  /** Host names that the `Origin` header may have, besides loopback's. Any other gets 403. */
  allowedOrigins?: readonly string[];
  /** A larger body gets 413. 4 MiB by default. */
  maxBodyBytes?: number;
  /** Gives a request's `deps`. A falsy value or a throw refuses the request with 401. */
  authenticate?: Authenticate<Deps>;
  /** The `deps` of every call, when there is no `authenticate`. */
  deps?: Deps;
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

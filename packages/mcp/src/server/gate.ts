import type { IncomingMessage, ServerResponse } from 'node:http';
import { preview } from '../../../core/src';
import { loggerOf, type McpHttpOptions } from './options';
import { nodeSdk } from './sdk';

export const MCP_PATH = '/mcp';

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];

export const urlHostOf = (host: string) => (host.includes(':') ? `[${host}]` : host);

/** Gives a request's `deps`, or answers it with a refusal. The body is not read until it passes. */
export function createGate<Deps>(host: string, options: McpHttpOptions<Deps>) {
  const { hostHeaderValidation, originValidation } = nodeSdk();
  const { allowedHosts, allowedOrigins, authenticate } = options;
  if (authenticate !== undefined && typeof authenticate !== 'function') {
    // The value is not quoted, as it may be a token.
    throw new TypeError('authenticate must be a function from a request to its deps.');
  }
  const isWildcard = host === '0.0.0.0' || host === '::';
  const isHostAllowed = hostHeaderValidation([
    ...namesAllowed('allowedHosts', allowedHosts),
    ...(isWildcard ? [] : [urlHostOf(host)]),
  ]);
  const isOriginAllowed = originValidation(namesAllowed('allowedOrigins', allowedOrigins));

  return async (request: IncomingMessage, response: ServerResponse) => {
    if (!isHostAllowed(request, response) || !isOriginAllowed(request, response)) return undefined;
    if (request.url?.split('?')[0] !== MCP_PATH) {
      return refuse(response, 404, `Not found. The endpoint is ${MCP_PATH}.`);
    }
    if (authenticate === undefined) return { deps: options.deps as Deps };
    try {
      const deps = await authenticate(request);
      if (deps) return { deps };
    } catch (error) {
      loggerOf(options).warn('authenticate threw, so the MCP request was refused.', error);
    }
    response.setHeader('www-authenticate', 'Bearer');
    return refuse(response, 401, 'Unauthorized.');
  };
}

function namesAllowed(option: string, names: readonly string[] = []): string[] {
  const isName = (name: unknown) =>
    typeof name === 'string' && /^([\w.-]+|\[[\da-f:.]+\])$/i.test(name);
  if (Array.isArray(names) && names.every(isName)) {
    return [...LOOPBACK_NAMES, ...names.map((name: string) => name.toLowerCase())];
  }
  throw new TypeError(
    `${option} takes a list of host names with no scheme or port, such as ` +
      `["tools.example.com"], but got ${preview(names)}.`,
  );
}

function refuse(response: ServerResponse, status: number, message: string): undefined {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ jsonrpc: '2.0', error: { code: -32000, message }, id: null }));
  return undefined;
}

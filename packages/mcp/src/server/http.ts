import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { AuthInfo } from '@modelcontextprotocol/server';
import { DEFAULT_LIMITS, requireCount, type ToolView } from '../../../core/src';
import { createModernServer, createServer, onToolsChange } from './create-server';
import { createGate, MCP_PATH, urlHostOf } from './gate';
import { LegacySessions } from './legacy-sessions';
import { type Authenticate, checkArguments, loggerOf, type McpHttpOptions } from './options';
import { nodeSdk, serverSdk } from './sdk';
import { watchBody } from './utf8';

const HTTP_OPTIONS: (keyof McpHttpOptions)[] = [
  'port',
  'host',
  'allowedHosts',
  'allowedOrigins',
  'maxBodyBytes',
  'authenticate',
];

/** Tools that need `deps` must be told where they come from. */
type HttpArguments<Deps> = undefined extends Deps
  ? [options?: McpHttpOptions<Deps>]
  : [options: McpHttpOptions<Deps> & ({ authenticate: Authenticate<Deps> } | { deps: Deps })];

/** A server that `serveMcpHttp` has started. */
export interface McpHttpServer {
  /** Such as `http://127.0.0.1:3000/mcp`. */
  url: string;
  /** Stops listening, and cancels the calls under way. */
  close(): Promise<void>;
}

/**
 * Serves the tools over Streamable HTTP, to clients of the 2025 and the 2026 protocol.
 *
 * A client gets the following, and the same over stdio where it applies.
 *
 * - A result is its text, its images, and its files as embedded resources. An object that is shown
 *   whole as JSON is also `structuredContent`. That holds nothing that an interceptor or
 *   `formatError` took out of the text.
 * - `returns` is `outputSchema`, and `data` is `structuredContent`. For a 2025 client, a value that
 *   is no object goes under `result`. A tool with `formatOutput`, or whose `returns` allows no
 *   value, has no `outputSchema`.
 * - If an interceptor's text no longer fits `returns`, the client gets that text under `isError`,
 *   with a note that the tool succeeded. That is because clients discard a success that lacks its
 *   structure. `fromMcp` reads it as the success that it was.
 * - A failure, or invalid arguments, is `isError` with the text that a model would get.
 * - An unknown, disabled or forbidden tool is not listed, and calling it is the JSON-RPC error
 *   -32602. A request that is not UTF-8 is the error -32700.
 * - For a field with `x-mcp-header`, a 2026 request whose header is missing or contradicts its body
 *   gets 400.
 * - A generator's value is a progress notification, with the value as its message. Yield
 *   `{ progress, total?, message? }` to set the numbers.
 * - `ctx.signal` aborts when the client cancels or goes away.
 * - A change to the registry is `notifications/tools/list_changed`.
 * - The tags `read-only`, `destructive` and `open-world`, and `idempotent: true`, are the
 *   annotations of the same names.
 */
export function serveMcpHttp<Deps>(
  tools: ToolView<Deps>,
  ...options: HttpArguments<NoInfer<Deps>>
): Promise<McpHttpServer>;
export async function serveMcpHttp<Deps>(
  tools: ToolView<Deps>,
  options: McpHttpOptions<Deps> = {},
): Promise<McpHttpServer> {
  checkArguments('serveMcpHttp', tools, options, HTTP_OPTIONS);
  const { port = 0 } = options;
  // To Node, an empty host means every interface.
  const host = options.host || '127.0.0.1';
  const endpoint = createEndpoint(tools, host, options);
  const server = createHttpServer((request, response) => {
    endpoint.answer(request, response).catch((error: unknown) => {
      loggerOf(options).error('An MCP request failed.', error);
      response.destroy();
    });
  });
  await once(server.listen({ port, host }), 'listening');
  const stopWatching = onToolsChange(tools, endpoint.toolsChanged);

  const bound = server.address() as AddressInfo;
  if (!options.authenticate && !/^(127\.|::1$)/.test(bound.address)) {
    loggerOf(options).warn(`Anyone who can reach ${host} can call these tools. Pass authenticate.`);
  }
  const reachable = { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host;
  return {
    url: `http://${urlHostOf(reachable)}:${bound.port}${MCP_PATH}`,
    async close() {
      stopWatching();
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await Promise.all([endpoint.close(), closed]);
    },
  };
}

function createEndpoint<Deps>(tools: ToolView<Deps>, host: string, options: McpHttpOptions<Deps>) {
  const maxBodyBytes = requireCount(
    'maxBodyBytes',
    options.maxBodyBytes ?? DEFAULT_LIMITS.maxBytes,
  );
  const limit = { maxRequestBodySize: Math.min(maxBodyBytes, Number.MAX_SAFE_INTEGER) };
  const admit = createGate(host, options);
  const sessions = new LegacySessions();
  const handler = serverSdk().createMcpHandler(({ era, authInfo, requestInfo }) => {
    const deps = authInfo?.extra?.deps as Deps;
    if (era === 'modern') return createModernServer(tools, options, { deps }, requestInfo);
    return sessions.link(requestInfo, (onCall) => createServer(tools, options, { deps, onCall }));
  }, limit);
  const { toNodeHandler } = nodeSdk();

  return {
    async answer(request: IncomingMessage, response: ServerResponse) {
      const admitted = await admit(request, response);
      if (!admitted || sessions.serveStream(request, response)) return;
      sessions.offerId(request, response);
      // `auth` is how the SDK carries a value from a request to the factory above.
      const auth: AuthInfo = { token: '', clientId: '', scopes: [], extra: admitted };
      const body = watchBody(request);
      const fetch: typeof handler.fetch = async (...read) =>
        body.refusal() ?? handler.fetch(...read);
      await toNodeHandler({ fetch }, limit)({ ...body.request, auth }, response);
    },
    toolsChanged() {
      handler.notify.toolsChanged();
      sessions.toolsChanged();
    },
    close: handler.close,
  };
}

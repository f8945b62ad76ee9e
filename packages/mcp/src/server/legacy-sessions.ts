import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { RequestId, Server } from '@modelcontextprotocol/server';

const SESSION_HEADER = 'mcp-session-id';
const KEEP_ALIVE_MS = 15_000;
const LIST_CHANGED = 'data: {"jsonrpc":"2.0","method":"notifications/tools/list_changed"}\n\n';

/**
 * Cancellation and list changes for 2025 clients over HTTP, which the SDK's stateless serving
 * lacks. A session is only a random id that the client repeats: nothing is kept for an idle one.
 */
export class LegacySessions {
  readonly #calls = new Map<string, Server>();
  readonly #streams = new Set<ServerResponse>();
  /** Begins each session id, to tell whether the tools have changed since it was given out. */
  #revision = randomUUID();

  /** A 2026 client names its method in a header, and has no use for a session. */
  offerId(request: IncomingMessage, response: ServerResponse): void {
    if (request.headers[SESSION_HEADER] || request.headers['mcp-method']) return;
    response.setHeader(SESSION_HEADER, `${this.#revision}.${randomUUID()}`);
  }

  /** A cancellation comes in a request of its own, and so to another `Server` than the call's. */
  link(request: Request | undefined, build: (onCall?: (id: RequestId) => () => void) => Server) {
    const session = request?.headers.get(SESSION_HEADER);
    if (!session) return build();
    const keyOf = (id: RequestId | undefined) => JSON.stringify([session, id]);
    const server = build((id) => {
      this.#calls.set(keyOf(id), server);
      return () => void this.#calls.delete(keyOf(id));
    });
    server.setNotificationHandler('notifications/cancelled', ({ params }) =>
      this.#calls.get(keyOf(params.requestId))?.close(),
    );
    return server;
  }

  /** Answers a session's GET with its stream of notifications. False for any other request. */
  serveStream(request: IncomingMessage, response: ServerResponse): boolean {
    const session = request.headers[SESSION_HEADER];
    if (request.method !== 'GET' || typeof session !== 'string') return false;
    if (response.destroyed) return true;
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
    const keepAlive = () => response.write(':\n\n');
    if (session.startsWith(this.#revision)) keepAlive();
    else response.write(LIST_CHANGED);
    const timer = setInterval(keepAlive, KEEP_ALIVE_MS).unref();
    this.#streams.add(response);
    response.on('close', () => {
      clearInterval(timer);
      this.#streams.delete(response);
    });
    return true;
  }

  toolsChanged(): void {
    this.#revision = randomUUID();
    for (const stream of this.#streams) stream.write(LIST_CHANGED);
  }
}

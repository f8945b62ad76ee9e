import { Writable } from 'node:stream';
import type { Server } from '@modelcontextprotocol/server';
import type { OptionsArgument, ToolView } from '../../../core/src';
import { createServer, onToolsChange } from './create-server';
import { checkArguments, loggerOf, type McpServerOptions } from './options';
import { stdioSdk } from './sdk';
import { utf8Lines } from './utf8';

/** The SDK's own limit. */
const MAX_LINE_BYTES = 10 * 2 ** 20;

/** What `serveMcpStdio` takes, besides the `deps` of every call. */
export type McpStdioOptions = McpServerOptions;

/** A server that `serveMcpStdio` has started. */
export interface McpStdioServer {
  /** Resolves when the client has hung up, or `close` was called. */
  closed: Promise<void>;
  close(): Promise<void>;
}

/** Serves the tools on stdin and stdout. Meanwhile, all else written to stdout goes to stderr. */
export function serveMcpStdio<Deps>(
  tools: ToolView<Deps>,
  ...[given]: OptionsArgument<McpStdioOptions, Deps>
): McpStdioServer {
  checkArguments('serveMcpStdio', tools, given ?? {});
  const { serveStdio, StdioServerTransport } = stdioSdk();
  const { deps, ...options } = (given ?? {}) as McpStdioOptions & { deps: Deps };
  const onerror = (error: unknown) => loggerOf(options).error('MCP over stdio:', error);
  const stdout = reserveStdout();
  const lines = utf8Lines(MAX_LINE_BYTES, (refusal) => stdout.stream.write(refusal));
  const endLines = () => lines.end();
  process.stdin.on('error', onerror).on('close', endLines).pipe(lines);
  const transport = new StdioServerTransport(lines, stdout.stream);

  let server: Server | undefined;
  const handle = serveStdio(() => (server = createServer(tools, options, { deps })), {
    transport,
    onerror,
  });
  const stopWatching = onToolsChange(tools, () => {
    if (server?.transport) server.sendToolListChanged().catch(onerror);
  });

  const closed = new Promise<void>((resolve) => {
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      stopWatching();
      process.stdin.off('error', onerror).off('close', endLines).unpipe(lines);
      stdout.release();
      resolve();
    };
  });
  return { closed, close: () => handle.close() };
}

/** One `console.log` in a tool would otherwise land in the middle of the protocol. */
function reserveStdout() {
  const { stdout, stderr } = process;
  const { write } = stdout;
  const stream = new Writable({
    write: (chunk: Buffer, _encoding, done) => void write.call(stdout, chunk, undefined, done),
  });
  // Each call that waits for a slow client listens for `drain`, and that is no leak.
  stream.setMaxListeners(0);
  // A broken pipe reaches the transport through `stream`. Unheard here, it would end the process.
  stdout.on('error', () => {});
  stdout.write = stderr.write.bind(stderr);
  return { stream, release: () => void (stdout.write = write) };
}

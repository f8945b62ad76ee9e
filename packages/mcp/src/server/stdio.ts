import { Writable } from 'node:stream';
import type { Server } from '@modelcontextprotocol/server';
import type { OptionsArgument, ToolView } from '../../../core/src';
import { createServer, onToolsChange } from './create-server';
import { checkArguments, loggerOf, type McpServerOptions } from './options';
import { stdioSdk } from './sdk';

export type McpStdioOptions = McpServerOptions;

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
  const transport = new StdioServerTransport(process.stdin, stdout.stream);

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

import { once } from 'node:events';
import { serveMcpHttp, serveMcpStdio } from '../../../mcp/src';
import { loadTools, type ModuleOptions, type ToolModule } from '../module/load-tools';
import { stopSignal } from '../process/child';
import { dataStream, print, say } from '../process/output';
import { count } from '../wording';

export async function mcp(path: string, options: ModuleOptions & { port?: number }) {
  const { tools, deps } = await loadTools(path, options);
  const stopped = once(stopSignal(), 'abort');
  const serving = `Serving ${count(tools.offered.length, 'tool')} over MCP`;
  if (options.port === undefined) {
    const server = serveOnDataStream({ tools, deps });
    say(`${serving}, on standard input and output.`);
    await Promise.race([server.closed, stopped]);
    return server.close();
  }
  const server = await serveMcpHttp(tools, { port: options.port, deps });
  say(`${serving}. Press Ctrl+C to stop.`);
  print(server.url);
  await stopped;
  await server.close();
}

/** The server speaks through the `write` that standard output has when it starts. */
function serveOnDataStream({ tools, deps }: ToolModule) {
  const { stdout } = process;
  const { write } = stdout;
  const data = dataStream();
  stdout.write = data.write.bind(data);
  try {
    const server = serveMcpStdio(tools, { deps });
    return { ...server, closed: server.closed.then(() => (stdout.write = write)) };
  } finally {
    stdout.write = write;
  }
}

import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { defineTool } from 'toolwright';
import { serveMcpHttp } from 'toolwright/mcp';

/** `npm run test:oldest` runs the tests of importing with a 1.x client, which has one protocol. */
export const IS_VERSION_1 = Boolean(process.env.TOOLWRIGHT_OLD_VERSIONS);

export const { Client, StreamableHTTPClientTransport } = IS_VERSION_1
  ? {
      ...require('@modelcontextprotocol/sdk/client/index.js'),
      ...require('@modelcontextprotocol/sdk/client/streamableHttp.js'),
    }
  : require('@modelcontextprotocol/client');

export const ERAS = IS_VERSION_1 ? ['legacy'] : ['legacy', 'modern'];
export const PIXEL = { type: 'image', mediaType: 'image/png', data: 'iVBORw0KGgo=' };

const opened = [];

afterEach(async () => {
  for (const one of opened.splice(0).reverse()) await one.close();
});

export function closeLater(closable) {
  opened.push(closable);
  return closable;
}

export async function connectOver(transport, era) {
  const options = era === 'modern' ? { versionNegotiation: { mode: 'auto' } } : {};
  const client = closeLater(new Client({ name: 'test', version: '1' }, options));
  await client.connect(transport);
  if (!IS_VERSION_1) expect(client.getProtocolEra()).toBe(era);
  return client;
}

export function connect(url, era, headers) {
  const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
  return connectOver(transport, era);
}

export const fixtureArgs = (file, ...args) => [
  ...['--import', 'tsx', join(__dirname, 'fixtures', file)],
  ...args,
];

export function stdioTransport(file, ...args) {
  const command = process.execPath;
  return new StdioClientTransport({ command, args: fixtureArgs(file, ...args), stderr: 'pipe' });
}

export const serve = async (tools, options) => closeLater(await serveMcpHttp(tools, options));

export const clientOf = async (tools, era, options) =>
  connect((await serve(tools, options)).url, era);

export const tool = (name, run, more) =>
  defineTool({ name, description: `The ${name} tool.`, mergeContext: true, run, ...more });

export function deferred() {
  let resolve;
  const promise = new Promise((settle) => (resolve = settle));
  return { promise, resolve };
}

/** A tool that runs until it is cancelled or released. */
export function waitingTool(name = 'wait') {
  const [started, aborted, released] = [deferred(), deferred(), deferred()];
  const source = tool(name, ({ signal }) => {
    signal.addEventListener('abort', aborted.resolve);
    started.resolve(signal);
    return released.promise;
  });
  return { source, started: started.promise, aborted: aborted.promise, release: released.resolve };
}

/** Resolves once `holds` does, checking after each change to the registry. */
export async function until(registry, holds) {
  while (!holds()) await new Promise((changed) => registry.events.once('change', changed));
}

export const namesIn = (registry) => registry.list().map(({ name }) => name);

import type { Client } from '@modelcontextprotocol/client';

/**
 * A connected `Client` of `@modelcontextprotocol/client`. It is described by shape, since that
 * package's CommonJS and ES module classes are different types.
 */
export interface McpClient {
  callTool(...args: never[]): Promise<unknown>;
  getProtocolEra(): string | undefined;
}

/** @internal */
export function requireConnected(candidate: McpClient): Client {
  if (typeof candidate?.getProtocolEra !== 'function') {
    throw new TypeError('Pass a Client of @modelcontextprotocol/client, version 2.');
  }
  const client = candidate as Client;
  if (client.transport === undefined) {
    throw new Error('The MCP client is not connected. Await client.connect(transport) first.');
  }
  return client;
}

/** @internal */
export function serverLabel(client: Client): string {
  const name = client.getServerVersion()?.name;
  return name ? `MCP server ${JSON.stringify(name)}` : 'an MCP server';
}

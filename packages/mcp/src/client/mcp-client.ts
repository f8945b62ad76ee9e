import type { Client } from '@modelcontextprotocol/client';
import { remember } from '../../../core/src';
import { asVersion2, type Version1 } from './version-1';

/**
 * A connected `Client` of `@modelcontextprotocol/client`. It is described by shape, since that
 * package's CommonJS and ES module classes are different types.
 */
export interface McpClient {
  callTool(...args: never[]): Promise<unknown>;
  getProtocolEra(): string | undefined;
}

/**
 * A connected `Client` of `@modelcontextprotocol/sdk` 1.x.
 *
 * It needs none of the 2.x packages, and speaks the 2025 protocol or an older one. Before 1.10
 * there is no Streamable HTTP. In 1.10.0, a list's changes are no longer heard after the server
 * restarts, until you connect again. In 1.0.0, a cancellation ends the call here and does not reach
 * the server, and progress has no message.
 */
export interface McpClientV1 {
  callTool(...args: never[]): Promise<unknown>;
  getServerCapabilities(): unknown;
}

const adapters = new WeakMap<object, Client>();

function clientOf(candidate: McpClient | McpClientV1): Client {
  const has = (method: string) => typeof Object(candidate)[method] === 'function';
  if (has('getProtocolEra')) return candidate as Client;
  // The check of capabilities came with the signatures of 1.0.
  if (['callTool', 'getServerCapabilities', 'assertCapabilityForMethod'].every(has)) {
    return remember(adapters, candidate, () => asVersion2(candidate as unknown as Version1));
  }
  throw new TypeError(
    'Pass a Client of @modelcontextprotocol/client 2, or of @modelcontextprotocol/sdk 1.',
  );
}

/** @internal */
export function requireConnected(candidate: McpClient | McpClientV1): Client {
  const client = clientOf(candidate);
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

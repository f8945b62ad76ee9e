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

/** A connected `Client` of `@modelcontextprotocol/sdk` 1.x. */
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

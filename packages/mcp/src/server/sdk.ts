import { lazy } from '../../../core/src';

type ServerSdk = typeof import('@modelcontextprotocol/server');
type StdioSdk = typeof import('@modelcontextprotocol/server/stdio');
type NodeSdk = typeof import('@modelcontextprotocol/node');

export const serverSdk = peer<ServerSdk>(() => require('@modelcontextprotocol/server'));
export const stdioSdk = peer<StdioSdk>(() => require('@modelcontextprotocol/server/stdio'));
export const nodeSdk = peer<NodeSdk>(() => require('@modelcontextprotocol/node'));

/** Loads on first use, so that a program that is only a client needs no server package. */
function peer<Sdk>(load: () => Sdk): () => Sdk {
  return lazy(() => {
    try {
      return load();
    } catch (cause) {
      if (Object(cause).code !== 'MODULE_NOT_FOUND') throw cause;
      throw new Error(
        'Serving MCP needs @modelcontextprotocol/server, and over HTTP also ' +
          '@modelcontextprotocol/node. Install them beside toolwright.',
        { cause },
      );
    }
  });
}

import type { Client } from '@modelcontextprotocol/client';
import { serverLabel } from './mcp-client';
import { type Tap, tapped } from './tap';

const MAX_PAGES = 1000;

/** Every entry of the server's list, unchecked. `client.listTools` refuses all for one bad one. */
export async function listTools(client: Client): Promise<unknown[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const pages: unknown[][] = [];
  const cursors = new Set<string>();
  let cursor: string | undefined;
  do {
    const page = await readPage(client, cursor);
    pages.push(page.tools);
    // An empty string is a real cursor.
    cursor = page.nextCursor;
    if (cursor === undefined) return pages.flat();
  } while (!cursors.has(cursor) && cursors.add(cursor).size < MAX_PAGES);
  throw new Error(
    `The tool list of ${serverLabel(client)} does not end: it repeats a cursor, or has more ` +
      `than ${MAX_PAGES} pages.`,
  );
}

async function readPage(client: Client, cursor: string | undefined) {
  let tools: unknown[] | undefined;
  const setToolsAside: Tap = {
    onResult(result) {
      if (!Array.isArray(result.tools)) return result;
      tools = result.tools;
      return { ...result, tools: [] };
    },
  };
  const params = cursor === undefined ? {} : { cursor };
  const page = await tapped(client, setToolsAside, (options) =>
    client.request({ method: 'tools/list', params }, options),
  );
  // A 1.x client has checked nothing, so nothing was set aside.
  tools ??= page.tools;
  if (!Array.isArray(tools)) throw new Error(`The tool list of ${serverLabel(client)} is no list.`);
  return { tools, nextCursor: page.nextCursor };
}

import type { Client } from '@modelcontextprotocol/client';
import { canonicalJson } from '../../../core/src';
import { serverLabel } from './mcp-client';
import { type Tap, tapped } from './tap';

const MAX_PAGES = 1000;
/** How a 1.x client numbers a closed connection and a time-out, which are no answers. */
const UNANSWERED: unknown[] = [-32000, -32001];

interface Page {
  tools?: unknown;
  nextCursor?: unknown;
}

/** Every entry of the server's list, unchecked. `client.listTools` refuses all for one bad one. */
export async function listTools(client: Client): Promise<unknown[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const pages: unknown[][] = [];
  const [listed, cursors] = [new Set<string>(), new Set<unknown>()];
  for (let cursor: unknown; pages.length < MAX_PAGES;) {
    const { tools, nextCursor } = await readPage(client, cursor);
    const fresh = tools.filter((entry) => !listed.has(canonicalJson(entry)));
    pages.push(fresh);
    // A cursor may stay the same while a server moves on, so only its tools show that it is stuck.
    const isStuck = cursors.has(nextCursor) && fresh.length === 0;
    if (nextCursor === undefined || nextCursor === null || isStuck) return pages.flat();
    for (const entry of fresh) listed.add(canonicalJson(entry));
    cursors.add((cursor = nextCursor));
  }
  throw new Error(
    `The tool list of ${serverLabel(client)} does not end: it has more than ${MAX_PAGES} pages.`,
  );
}

async function readPage(client: Client, cursor: unknown) {
  let given: Page | undefined;
  const setAside: Tap = {
    onResult(result) {
      const { tools, nextCursor, ...rest } = result;
      given = { tools, nextCursor };
      return { ...rest, tools: [] };
    },
  };
  const params = cursor === undefined ? {} : { cursor };
  const page: Page = await tapped(client, setAside, (options) =>
    client.request({ method: 'tools/list', params }, options),
  ).catch((error: unknown) => {
    // An empty cursor is a real one in the protocol. Some servers mean "no more", and refuse it.
    const { code } = Object(error);
    if (cursor === '' && typeof code === 'number' && !UNANSWERED.includes(code))
      return { tools: [] };
    throw error;
  });
  // A 1.x client has checked nothing, so nothing was set aside.
  const { tools, nextCursor } = given ?? page;
  if (tools === null || Array.isArray(tools))
    return { tools: (tools ?? []) as unknown[], nextCursor };
  throw new Error(`The tool list of ${serverLabel(client)} is no list.`);
}

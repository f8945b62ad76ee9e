import type { Client, Transport } from '@modelcontextprotocol/client';
import { remember } from '../../../core/src';

type Pingable = Pick<Client, 'transport' | 'ping'>;
type Watchers = Set<(cause: unknown) => void>;

const watchersOf = new WeakMap<Transport, Watchers>();

/**
 * Calls `onDeath` if the server can no longer be reached, and gives a way to stop. A 1.x transport
 * reports a broken stream without saying whose it was, and its call would wait for the time-out.
 */
export function watchForDeath(client: Pingable, onDeath: (cause: unknown) => void): () => void {
  const { transport } = client;
  const watchers = transport && remember(watchersOf, transport, () => install(client, transport));
  watchers?.add(onDeath);
  return () => watchers?.delete(onDeath);
}

function install(client: Pingable, transport: Transport): Watchers {
  const watchers: Watchers = new Set();
  const { onerror } = transport;
  let isAsking = false;

  async function ask(): Promise<void> {
    const waiting = [...watchers];
    isAsking = true;
    try {
      await client.ping();
    } catch (error) {
      // This is how `fetch` fails. Any other error comes from a server that is still there.
      if (Object(error).name === 'TypeError') for (const onDeath of waiting) onDeath(error);
    } finally {
      isAsking = false;
    }
  }

  transport.onerror = (error) => {
    onerror?.(error);
    if (!isAsking && watchers.size > 0) void ask();
  };
  return watchers;
}

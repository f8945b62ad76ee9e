import { setTimeout as delay } from 'node:timers/promises';
import type { Client, McpSubscription } from '@modelcontextprotocol/client';
import { remember } from '../../../core/src';

const RELISTEN_MS = 1000;

/** A client holds one handler for a notification, and several registries may follow it. */
const listenersOf = new WeakMap<Client, Set<() => void>>();

/** Calls `listener` whenever the server's tools may have changed, and gives a way to stop. */
export async function onListChange(client: Client, listener: () => void) {
  const listeners = remember(listenersOf, client, () => new Set());
  client.setNotificationHandler('notifications/tools/list_changed', () => {
    for (const notify of listeners) notify();
  });
  // Older servers notify unasked.
  const mustAsk =
    client.getProtocolEra() === 'modern' && client.getServerCapabilities()?.tools?.listChanged;
  const stopped = new AbortController();
  if (mustAsk) void keepListening(client, await listen(client, stopped.signal), stopped, listener);
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    stopped.abort();
  };
}

const listen = (client: Client, signal: AbortSignal) =>
  client.listen({ toolsListChanged: true }, { signal });

/** Listens again after a server's restart or a broken stream, during which changes were missed. */
async function keepListening(
  client: Client,
  first: McpSubscription,
  { signal }: AbortController,
  onResume: () => void,
): Promise<void> {
  let subscription: McpSubscription | undefined = first;
  for (;;) {
    await subscription?.closed;
    await delay(RELISTEN_MS, undefined, { ref: false });
    if (signal.aborted || client.transport === undefined) return;
    subscription = await listen(client, signal).catch(() => undefined);
    if (subscription) onResume();
  }
}

import { setTimeout as sleep } from 'node:timers/promises';
import type { LoadedTool } from '../../core/src';
import { readCatalog, type ServedTool, standIn } from './catalog';
import { Dispatcher } from './dispatcher';
import { farSideOf, type Send } from './far-side';
import { Link } from './link';
import {
  type CloseOptions,
  drainTimeOf,
  type QueueOptions,
  requireDelay,
  settingsOf,
} from './options';
import type { LetterToCaller } from './protocol';
import { RemoteCall } from './remote-call';
import { packFailure, unpackResult } from './results';
import { LAST_WORDS_MS, within } from './timing';

export interface RemoteToolsOptions<Deps = unknown> extends QueueOptions {
  /** Picks the plain JSON that the worker gets of a call's `deps`. By default it gets none. */
  deps?: (deps: Deps) => unknown;
  /** How long to wait with no worker, or with no answer from Redis. 5 s by default. */
  unavailableAfterMs?: number;
  /** How long a call may wait for a busy worker to start it. 5 minutes by default. */
  queueTimeoutMs?: number;
}

/** The tools, for `register`. */
export type RemoteTools = LoadedTool[] & {
  /** Takes no new calls, lets those under way finish, and disconnects. */
  close(options?: CloseOptions): Promise<void>;
};

const POLL_MS = 50;

/** Gives the tools that the newest worker of a queue serves. */
export async function remoteTools<Deps = unknown>(
  options: RemoteToolsOptions<Deps>,
): Promise<RemoteTools> {
  const settings = settingsOf(options);
  const patience = {
    unavailableAfterMs: requireDelay('unavailableAfterMs', options.unavailableAfterMs ?? 5000, 100),
    queueTimeoutMs: requireDelay('queueTimeoutMs', options.queueTimeoutMs ?? 300_000, 1),
  };
  const link = new Link<LetterToCaller>(settings);
  link.unref();
  const underWay = new Set<Promise<void>>();
  let closing: Promise<void> | undefined;

  const send: Send = async (data, { isIdempotent, signal, onHeld }) => {
    if (closing) {
      const message = `${data.name} has not run: the remote tools were closed.`;
      return unpackResult(packFailure('unavailable', message));
    }
    const call = new RemoteCall(dispatcher, data, isIdempotent, onHeld);
    underWay.add(call.ended);
    void call.ended.then(() => underWay.delete(call.ended));
    return call.run(signal);
  };
  const farSide = farSideOf(send, options.deps);

  async function drain(timeoutMs: number): Promise<void> {
    await within(timeoutMs, Promise.all(underWay));
    await dispatcher.close(LAST_WORDS_MS);
    await link.close();
  }

  let tools: LoadedTool[];
  try {
    tools = (await discover(link, patience.unavailableAfterMs)).map((served) =>
      standIn(served, settings.queue, farSide),
    );
  } catch (error) {
    await link.close();
    throw error;
  }
  const dispatcher = new Dispatcher(link, patience);
  const close: RemoteTools['close'] = async (how) => (closing ??= drain(drainTimeOf(how)));
  return Object.defineProperty(tools, 'close', { value: close }) as RemoteTools;
}

async function discover(link: Link<LetterToCaller>, timeoutMs: number): Promise<ServedTool[]> {
  const { queue } = link.settings;
  const deadline = performance.now() + timeoutMs;
  let catalog: string | null | undefined;
  do {
    const asked = link.run<string | null>('catalog').then((text) => (catalog = text), link.report);
    await within(Math.max(deadline - performance.now(), POLL_MS), asked);
    if (catalog) return readCatalog(catalog, queue);
    await sleep(POLL_MS);
  } while (performance.now() < deadline);
  throw new Error(
    catalog === null && link.isConnected
      ? `No worker served the queue "${queue}" within ${timeoutMs} ms. Start one with serveTools.`
      : `Redis did not answer within ${timeoutMs} ms${link.fault ? ` (${link.fault})` : ''}.`,
  );
}

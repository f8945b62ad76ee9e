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

/**
 * What a caller sends, and how long it waits.
 *
 * - With no worker, a call is `unavailable` after `unavailableAfterMs`. If the last worker has only
 *   just died, its `leaseMs` is added.
 * - With every worker busy, it is `unavailable` after `queueTimeoutMs`.
 * - With Redis down for `unavailableAfterMs`, it is `unavailable` if it was not yet sent, and
 *   otherwise `outcome_unknown`. A connection that is made again in time loses nothing.
 * - A worker's death, or a restart of Redis, is noticed within about the worker's `leaseMs`. The
 *   caller's own death is noticed within about its own.
 *
 * The caller looks at its calls ten times in each `unavailableAfterMs`, so a deadline may pass by
 * that tenth.
 */
export interface RemoteToolsOptions<Deps = unknown> extends QueueOptions {
  /**
   * Picks the plain JSON that the worker gets of a call's `deps`. By default it gets none. Anything
   * but plain JSON fails the call before it is sent.
   */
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

/**
 * Gives the tools that the newest worker of a queue serves.
 *
 * It rejects after `unavailableAfterMs` if it finds no worker or no Redis. An idle caller does not
 * keep its process alive while Redis is up.
 *
 * - Arguments are checked here against the advertised JSON Schema, and then take the worker's whole
 *   call path. A worker's `prepare` hook cannot mend what the caller has refused.
 * - A result's text, images and files cross unchanged. `origin` crosses as JSON that also keeps
 *   BigInt, Date, Map, Set and Buffer. A class instance arrives as plain data. If a worker's
 *   interceptor replaced the text and left `origin`, the new text crosses in its place.
 * - `returns` is checked by the worker. The caller gets the schema and each result's `data`. It also
 *   gets the schemas that imported tools only show, until those add up to 4 million characters.
 * - An error crosses as its code, message and issues. A message that the worker reworded crosses
 *   only in its new words. What was thrown stays in the worker's `result` event.
 * - A generator yields one value at a time and waits for the reader, at one round trip a value.
 *   When an idempotent one runs again, the values that the reader has had are skipped for as long
 *   as they come out the same.
 * - A cancellation or a time-out aborts the tool's signal, from either side. A call that is still
 *   queued never starts. A caller's `Timeout` counts the wait in the queue, and a worker's does
 *   not.
 * - For a `RequireApproval` on the caller's side, the worker is first asked for its final
 *   arguments, so the call is `unavailable` while no worker is up. The caller's own interceptors
 *   see the arguments as the caller has them.
 * - For a worker's `Allow` rules, the caller asks once for each list of tools and once before each
 *   call. While no worker answers, those tools are left out of lists, and a call is `unavailable`.
 *   Which tools have rules is read once. A rule that is added later refuses, but does not hide
 *   until the caller restarts.
 */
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

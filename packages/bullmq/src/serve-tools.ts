import type { Job, Worker } from 'bullmq';
import { type BoundTool, requireCount, ToolDefinitionError, ToolView } from '../../core/src';
import { writeCatalog } from './catalog';
import { JobRunner } from './job-runner';
import { giveBack, libraries } from './libraries';
import { Link } from './link';
import { type CloseOptions, drainTimeOf, type QueueOptions, settingsOf } from './options';
import type { JobData, LetterToWorker } from './protocol';
import { Slots } from './slots';
import { LAST_WORDS_MS, within } from './timing';

/**
 * How many calls a worker runs, and with which `deps`.
 *
 * A cancelled tool that ignores its signal no longer counts towards `concurrency`, and `close` does
 * not wait for it.
 *
 * A worker whose tools end within 10 ms fetches up to `concurrency` more jobs ahead, to hide the
 * round trip of each claim. It still runs no more than `concurrency` at once. A job that has not
 * started after 50 ms goes back to the queue for another worker. BullMQ counts those jobs as
 * active, and calls may start out of order.
 */
export interface ServeToolsOptions<Deps = unknown, Sent = unknown> extends QueueOptions {
  /** The most calls that this worker runs at once. 16 by default. */
  concurrency?: number;
  /** Builds a call's `deps` from what its caller sent. By default, that is passed on as it is. */
  deps?: (sent: Sent) => Deps | Promise<Deps>;
}

/** A worker that `serveTools` has started. */
export interface ToolWorker {
  /** Resolves once callers can find the worker. While Redis is down, the worker keeps trying. */
  readonly ready: Promise<void>;
  /** Takes no new calls, lets those under way finish, and disconnects. */
  close(options?: CloseOptions): Promise<void>;
}

const BEATS_PER_LEASE = 4;

/**
 * Runs the tools of a registry or a view for the callers of a queue.
 *
 * BullMQ delivers a job at least once. So each call also has a ticket in Redis, which a worker must
 * claim before it runs the tool, and which can be claimed once. A ticket is void after Redis
 * restarts or fails over, as a snapshot may be older than its claim. That check needs the `INFO`
 * command.
 *
 * The call's id and reason reach the tool's context, and `conversationId` and `decidedBy` reach the
 * worker's `audit` event. That event has the arguments that ran, and the caller's has those that it
 * sent or that were approved. `ctx.neural` is the worker's own, and its signals do not cross.
 */
export function serveTools<Deps = unknown, Sent = unknown>(
  registry: ToolView<Deps>,
  options: ServeToolsOptions<NoInfer<Deps>, Sent>,
): ToolWorker {
  if (!(registry instanceof ToolView)) {
    throw new TypeError('serveTools takes a ToolRegistry, or a view of one, and then options.');
  }
  const settings = settingsOf(options);
  const { queue, prefix, leaseMs, logger } = settings;
  const concurrency = Math.min(
    requireCount('concurrency', options.concurrency ?? 16),
    Number.MAX_SAFE_INTEGER,
  );
  const refused = registry.offered.find(writesPrompts);
  if (refused) throw promptRefusal(refused);
  const tools = registry.select((tool) => !writesPrompts(tool as BoundTool));
  let catalog = writeCatalog(tools.offered);

  const link = new Link<LetterToWorker>(settings);
  const slots = new Slots(concurrency, (limit) => (worker.concurrency = limit));
  const runner = new JobRunner(link, slots, tools, options.deps);
  async function finish(job: Job<JobData>): Promise<void> {
    if (!(await runner.finish(job.data))) throw await giveBack(job, link.report);
  }
  const { bullmq } = libraries();
  const worker: Worker<JobData> = new bullmq.Worker(queue, finish, {
    connection: link.redis,
    prefix,
    concurrency,
    lockDuration: leaseMs,
    stalledInterval: Math.ceil(leaseMs / 2),
    // A job may come round any number of times. Its ticket lets it run only once.
    maxStalledCount: Number.MAX_SAFE_INTEGER,
    runRetryDelay: 500,
    // Only another program's job ever fails, and it is not ours to delete.
    removeOnComplete: { count: 0 },
  });
  worker.on('active', (job) => runner.start(job.data)).on('error', link.report);
  void link.listen((letter) => runner.receive(letter));

  const startedAt = Date.now();
  let markReady = () => {};
  const ready = new Promise<void>((resolve) => (markReady = resolve));
  /** The catalog that Redis is known to hold. One may be megabytes, too much for every beat. */
  let stored: string | undefined;
  /** Renews the lease, and stops the calls whose callers have died or given up. */
  const beat = () => {
    if (!link.isConnected) return;
    const held = runner.claimed.flatMap(({ caller, id }) => [caller, id]);
    const current = catalog;
    const sent = current && current === stored ? '=' : current;
    stored = undefined;
    link.run<string[] | null>('beat', [leaseMs, startedAt, sent, ...held]).then((unwanted) => {
      stored = unwanted ? current : undefined;
      if (!unwanted) return beat();
      for (const id of unwanted) runner.cancel(id);
      markReady();
    }, link.report);
  };
  const follow = ({ names }: { names: string[] }) => {
    for (const tool of registry.offered.filter(writesPrompts)) {
      if (names.includes(tool.name)) logger.error(promptRefusal(tool).message);
    }
    catalog = writeCatalog(tools.offered);
    beat();
  };
  const heart = setInterval(beat, leaseMs / BEATS_PER_LEASE);
  link.redis.on('ready', () => {
    stored = undefined;
    beat();
  });
  registry.events.on('change', follow);

  async function drain(timeoutMs: number): Promise<void> {
    registry.events.off('change', follow);
    catalog = '';
    beat();
    const drained = worker.close().then(() => runner.idle());
    if (link.isConnected || runner.claimed.length > 0) await within(timeoutMs, drained);
    runner.cancelAll();
    await within(LAST_WORDS_MS, drained);
    clearInterval(heart);
    await link.close();
  }

  let closing: Promise<void> | undefined;
  return { ready, close: async (how) => (closing ??= drain(drainTimeOf(how))) };
}

const writesPrompts = (tool: BoundTool) => tool.definition.prompt !== undefined;

function promptRefusal({ definition }: BoundTool): ToolDefinitionError {
  return new ToolDefinitionError(
    'invalid_option',
    `${definition.owner}: a tool with formatToPrompt cannot be served over a queue, because that ` +
      `method reads the chain's live state, synchronously, in the caller's process. Register ` +
      `the tool there, and leave it out here with registry.select().`,
  );
}

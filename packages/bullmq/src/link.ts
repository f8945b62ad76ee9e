import { Redis, type RedisOptions } from 'ioredis';
import { messageOf, randomHex } from '../../core/src';
import type { Settings } from './options';
import { type ScriptName, SCRIPTS } from './scripts';
import { LAST_WORDS_MS, within } from './timing';

type Argument = string | number;
type Script = (...args: (Argument | Argument[])[]) => Promise<unknown>;

const RETRY_MS = 500;

/** Commands outlast a broken connection. The deadlines are kept by those who wait for them. */
const REQUIRED = {
  maxRetriesPerRequest: null,
  enableOfflineQueue: true,
  autoResendUnfulfilledCommands: true,
  enableAutoPipelining: false,
  commandTimeout: undefined,
  lazyConnect: false,
  keepAlive: 5000,
  retryStrategy: (tries: number) => Math.min(tries * 50, RETRY_MS),
};

function connect(connection: Settings['connection']): Redis {
  if (typeof connection === 'string') return new Redis(connection, REQUIRED);
  if ('duplicate' in connection) return connection.duplicate(REQUIRED);
  const { url, ...rest } = connection;
  const options = { ...rest, ...REQUIRED } satisfies RedisOptions;
  return url === undefined ? new Redis(options) : new Redis(url, options);
}

/** One process's place on a queue: its id, its connections and its inbox. */
export class Link<Letter> {
  readonly id = randomHex(8);
  readonly redis: Redis;
  /** The latest fault since the connection was last made. */
  fault: string | undefined;
  readonly #reader: Redis;
  readonly #base: string;
  #isClosed = false;

  constructor(readonly settings: Settings) {
    this.#base = `${settings.prefix}:${settings.queue}:toolwright:`;
    this.redis = connect(settings.connection);
    this.#reader = connect(settings.connection);
    for (const { name, lua } of SCRIPTS) {
      this.redis.defineCommand(`toolwright_${name}`, { numberOfKeys: 0, lua });
    }
    this.#reader.on('error', this.report);
    this.redis.on('error', this.report).on('ready', () => (this.fault = undefined));
  }

  get isConnected(): boolean {
    return this.redis.status === 'ready';
  }

  /** Logs a fault once, though every try to reconnect repeats it. */
  readonly report = (error: unknown): void => {
    const fault = messageOf(error);
    if (this.#isClosed || fault === this.fault) return;
    this.fault = fault;
    this.settings.logger.warn(`The queue "${this.settings.queue}" had an error: ${fault}`);
  };

  run<Answer = void>(name: ScriptName, args: Argument[] = []): Promise<Answer> {
    const scripts = this.redis as unknown as Record<`toolwright_${ScriptName}`, Script>;
    return scripts[`toolwright_${name}`](this.#base, this.id, args) as Promise<Answer>;
  }

  dropTickets(ids: string[]): Promise<unknown> {
    return this.redis.call('HDEL', [`${this.#base}tickets:${this.id}`, ...ids]);
  }

  /** Lets the process exit while these connections are open. */
  unref(): void {
    for (const redis of [this.redis, this.#reader]) redis.on('connect', () => redis.stream.unref());
  }

  /** A letter is deleted only after it is read, so a broken connection may repeat one, never lose one. */
  async listen(receive: (letter: Letter & { v: unknown }) => void): Promise<void> {
    const inbox = `${this.#base}inbox:${this.id}`;
    while (!this.#isClosed) {
      try {
        const streams = await this.#reader.xread('COUNT', 1000, 'BLOCK', 0, 'STREAMS', inbox, '0');
        const entries = streams?.[0]?.[1] ?? [];
        if (entries.length === 0) continue;
        this.#reader.xdel(inbox, ...entries.map(([id]) => id)).catch(this.report);
        for (const [, [, letter = '']] of entries) receive(JSON.parse(letter));
      } catch (error) {
        this.report(error);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS).unref());
      }
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    if (this.isConnected) await within(LAST_WORDS_MS, this.run('leave'));
    this.redis.disconnect();
    this.#reader.disconnect();
  }
}

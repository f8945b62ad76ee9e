import type { Redis } from 'ioredis';
import { messageOf, randomHex } from '../../core/src';
import { connect, RETRY_MS } from './connection';
import type { Settings } from './options';
import { type ScriptName, SCRIPTS } from './scripts';
import { batched, LAST_WORDS_MS, SOON, within } from './timing';

type Argument = string | number;
type Script = (...args: (Argument | Argument[])[]) => Promise<unknown>;

/** One process's place on a queue: its id, its connections and its inbox. */
export class Link<Letter> {
  readonly id = randomHex(8);
  readonly redis: Redis;
  /** The latest fault since the connection was last made. */
  fault: string | undefined;
  readonly #reader: Redis;
  readonly #connections: Redis[] = [];
  readonly #base: string;
  #isClosed = false;

  constructor(readonly settings: Settings) {
    this.#base = `${settings.prefix}:${settings.queue}:toolwright:`;
    this.redis = connect(settings.connection, (redis) => {
      this.#connections.push(redis.on('error', this.report));
    });
    this.#reader = this.redis.duplicate();
    for (const { name, lua } of SCRIPTS) {
      this.redis.defineCommand(`toolwright_${name}`, { numberOfKeys: 0, lua });
    }
    this.redis.on('ready', () => (this.fault = undefined));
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
    for (const redis of this.#connections) redis.on('connect', () => redis.stream.unref());
  }

  /** A broken connection may repeat a letter, and never loses one. */
  async listen(receive: (letter: Letter & { v: unknown }) => void): Promise<void> {
    const inbox = `${this.#base}inbox:${this.id}`;
    const discard = batched<string, unknown>(
      (ids) => this.redis.call('XDEL', [inbox, ...ids]).catch(this.report),
      SOON,
    );
    let lastId = '0';
    while (!this.#isClosed) {
      try {
        const streams = await this.#reader.xread('BLOCK', 0, 'STREAMS', inbox, lastId);
        for (const [id, fields] of streams?.[0]?.[1] ?? []) {
          void discard((lastId = id));
          for (let i = 1; i < fields.length; i += 2) receive(JSON.parse(fields[i] as string));
        }
      } catch (error) {
        this.report(error);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS).unref());
      }
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    if (this.isConnected) await within(LAST_WORDS_MS, this.run('leave'));
    for (const redis of this.#connections) redis.disconnect();
  }
}

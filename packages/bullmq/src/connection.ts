import type { Redis, RedisOptions } from 'ioredis';
import { libraries } from './libraries';
import type { Settings } from './options';

export const RETRY_MS = 500;

const COMMANDS_PER_WRITE = 4;

/** Commands outlast a broken connection. The deadlines are kept by those who wait for them. */
const REQUIRED = {
  maxRetriesPerRequest: null,
  enableOfflineQueue: true,
  autoResendUnfulfilledCommands: true,
  enableAutoPipelining: false,
  commandTimeout: undefined,
  lazyConnect: false,
  keepAlive: 5000,
  disconnectTimeout: 200,
  retryStrategy: (tries: number) => Math.min(tries * 50, RETRY_MS),
};

function open(connection: Settings['connection']): Redis {
  const { Redis } = libraries();
  if (typeof connection === 'string') return new Redis(connection, REQUIRED);
  if ('duplicate' in connection) return connection.duplicate(REQUIRED);
  const { url, ...rest } = connection;
  const options = { ...rest, ...REQUIRED } satisfies RedisOptions;
  return url === undefined ? new Redis(options) : new Redis(url, options);
}

/**
 * Opens a connection, and shows `onOpen` both it and each copy that is made of it. BullMQ makes
 * copies, and cannot close them while Redis is down.
 */
export function connect(connection: Settings['connection'], onOpen: (redis: Redis) => void): Redis {
  const adopt = (redis: Redis): Redis => {
    const duplicate = redis.duplicate.bind(redis);
    redis.duplicate = ((options) => adopt(duplicate(options) as Redis)) as Redis['duplicate'];
    gatherWrites(redis);
    catchStrayWrites(redis);
    onOpen(redis);
    return redis;
  };
  return adopt(open(connection));
}

/**
 * A queue of early BullMQ 5 writes its settings and never looks at the answer, so a Redis that
 * refuses would end the process. Whoever does wait for an answer still gets the error.
 */
function catchStrayWrites(redis: Redis): void {
  const hset = redis.hset.bind(redis);
  redis.hset = ((...args: Parameters<Redis['hset']>) => {
    const reply = hset(...args);
    reply.catch(() => {});
    return reply;
  }) as Redis['hset'];
}

/**
 * A write costs more than a command, so the commands of one turn of the event loop share writes.
 * Not all share one, or Redis would sit idle while this process makes them.
 */
function gatherWrites(redis: Redis): void {
  const send = redis.sendCommand.bind(redis);
  let heldCount = 0;
  redis.sendCommand = (...args) => {
    const { stream } = redis;
    if (stream?.writableCorked === 0) {
      heldCount = 0;
      stream.cork();
      setImmediate(() => stream.uncork());
    }
    const reply = send(...args);
    if (++heldCount === COMMANDS_PER_WRITE) stream?.uncork();
    return reply;
  };
}

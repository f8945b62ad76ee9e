import { statSync } from 'node:fs';
import {
  type Checkpoint,
  findDamagedPause,
  findOpenPause,
  type Memory,
  pendingIn,
} from '../../../agent/src';
import { mapLimited, type Message, preview } from '../../../core/src';
import type { FileMemory } from '../../../stores/src/file';
import { CliError, lineOf } from '../errors';
import type { ConversationRow } from '../reports';
import { type Reading, readingOf } from './reading';
import { turnsOf } from './turns';

export interface StoreOptions {
  schema?: string;
}

/** The reading half of a memory. */
export interface Store {
  /** Where it is, without any password. */
  label: string;
  list(): Promise<ConversationRow[]>;
  /** As `list`, without opening any conversation. */
  ids(): Promise<string[]>;
  recall(conversationId: string): Promise<Message[]>;
  /** As `recall`, with the pause that is open. One that has just been deleted is empty. */
  recallWithPause(
    conversationId: string,
  ): Promise<{ messages: Message[]; pause?: Checkpoint; hasDamagedPause: boolean }>;
  /** As `recall`, with the work of a run that is under way. */
  read(conversationId: string): Promise<Reading>;
  close(): Promise<void>;
}

type Opened = Pick<Store, 'label' | 'close'> & {
  memory: Required<Memory> & Pick<FileMemory, 'peek'>;
};

const POSTGRES = /^postgres(ql)?:/i;
const READS_AT_ONCE = 8;
const CONNECT_TIMEOUT_MS = 10_000;

export function openStore(location: string, options: StoreOptions): Store {
  const isUrl = /^[a-z][\w+.-]*:\/\//i.test(location);
  const { memory, label, close } = (isUrl ? openPostgres : openDirectory)(location, options);
  const unreadable = (cause: unknown): never => {
    throw new CliError(`${label} could not be read: ${lineOf(cause)}`, { cause });
  };
  const unknown = (conversationId: string): never => {
    throw new CliError(`${label} has no conversation ${preview(conversationId)}.`);
  };
  async function statusOf(id: string) {
    const last = turnsOf(readingOf(await memory.peek(id, { maxChars: 1 }))).at(-1);
    return { pending: (await pendingIn(memory, id, { maxChars: 1 })).length, state: last?.state };
  }
  return {
    label,
    close,
    list: async () =>
      mapLimited(await memory.listConversations().catch(unreadable), READS_AT_ONCE, async (one) => {
        // One damaged conversation must not hide the others. Opening it tells what is wrong.
        return { ...one, ...(await statusOf(one.id).catch(() => ({ pending: 0 }))) };
      }),
    ids: async () => (await memory.listConversations().catch(unreadable)).map(({ id }) => id),
    async recallWithPause(conversationId) {
      const stored = await memory.loadPause(conversationId).catch(unreadable);
      const messages = await memory.recall(conversationId).catch(unreadable);
      const hasDamagedPause = findDamagedPause(stored, messages) !== undefined;
      return { messages, pause: findOpenPause(memory, stored, messages), hasDamagedPause };
    },
    async recall(conversationId) {
      const messages = await memory.recall(conversationId).catch(unreadable);
      return messages.length > 0 ? messages : unknown(conversationId);
    },
    async read(conversationId) {
      const peek = await memory.peek(conversationId).catch(unreadable);
      return peek.stored.length > 0 ? readingOf(peek) : unknown(conversationId);
    },
  };
}

/** A wrong schema looks like an empty store, so the message says which was read. */
export function holdsNothing({ label }: Store, { schema }: StoreOptions): string {
  if (schema !== undefined) return `${label} holds no conversations in the schema ${schema}.`;
  const hint = POSTGRES.test(label) ? ' If they are in a schema of their own, pass --schema.' : '';
  return `${label} holds no conversations.${hint}`;
}

function openDirectory(directory: string, { schema }: StoreOptions): Opened {
  if (schema !== undefined) throw new CliError('--schema goes with a postgres:// URL.');
  const stats = statSync(directory, { throwIfNoEntry: false });
  if (!stats) throw new CliError(`${directory} does not exist.`);
  if (!stats.isDirectory()) throw new CliError(`${directory} is a file. Name its directory.`);

  const { FileMemory } =
    require('../../../stores/src/file') as typeof import('../../../stores/src/file');
  return { memory: new FileMemory({ directory }), label: directory, close: async () => {} };
}

function openPostgres(connectionString: string, { schema }: StoreOptions): Opened {
  if (!POSTGRES.test(connectionString)) {
    throw new CliError('A memory is a directory or a postgres:// URL.');
  }
  const { PostgresMemory } =
    require('../../../stores/src/postgres') as typeof import('../../../stores/src/postgres');
  const pool = new (loadPg().Pool)({
    connectionString,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
  });
  // The pool replaces an idle connection that breaks.
  pool.on('error', () => {});
  const label = connectionString.replace(/\/\/.*@/s, '//').replace(/\?.*/s, '');
  return { memory: new PostgresMemory({ pool, schema }), label, close: () => pool.end() };
}

function loadPg(): typeof import('pg') {
  try {
    return require('pg');
  } catch (cause) {
    if (Object(cause).code !== 'MODULE_NOT_FOUND') throw cause;
    throw new CliError('Reading PostgreSQL needs pg. Install it beside toolwright.', { cause });
  }
}

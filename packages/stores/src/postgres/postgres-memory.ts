import {
  type Checkpoint,
  type ConversationSummary,
  type LockOptions,
  type Memory,
  noSuchUserMessage,
  type OperationOptions,
  type RecallOptions,
  recentTurns,
  traceOf,
  type Unlock,
} from '../../../agent/src';
import {
  type IntermediateTrace,
  type Message,
  requireCount,
  warnOfUnknownOptions,
} from '../../../core/src';
import { checkPause, checkStoredMessage, checkTrace } from '../shared/checks';
import { lockLost } from '../shared/errors';
import { hasDied } from '../shared/holder';
import { keyOf } from '../shared/key';
import { checkLeaseMs, type LeaseOptions } from '../shared/lease';
import { type Peek, recalled } from '../shared/steps';
import { Turns } from '../shared/turns';
import { Database, type PostgresPool } from './database';
import { refuseOldPg } from './pg-version';
import { type Read, readStatements } from './reads';
import { RowLease } from './row-lease';
import { bulkColumns, messageColumns, parseMessages, parsePause, type Row } from './rows';
import { SpareConnection } from './spare-connection';
import { type Write, writeStatements } from './writes';

/** How a `PostgresMemory` is made. */
export interface PostgresMemoryOptions extends LeaseOptions {
  /** Your own `pg.Pool`. The store never ends it. */
  pool: PostgresPool;
  /** Where the tables go, created if need be. By default, the connection's search path decides. */
  schema?: string;
}

/**
 * Keeps conversations in PostgreSQL, for any number of processes and machines.
 *
 * - The first write, or `migrate`, creates or migrates six tables whose names begin with
 *   `toolwright_`. That is safe when many processes start at once. Reading never changes or creates
 *   anything.
 * - Text comes back exactly, NUL and lone surrogates included. Large values are packed into parts,
 *   as in a `FileMemory`.
 * - Each operation borrows a connection for one statement, so any number of conversations and your
 *   own tools can share a pool of one.
 * - While the pool is too busy to renew a run's lease, the store opens one more connection, with
 *   the pool's settings, for the moment of each renewal.
 * - Runs take turns in order of arrival within a store, and in no set order between processes.
 */
export class PostgresMemory implements Required<Memory> {
  readonly #database: Database;
  readonly #writes: Record<Write, string>;
  readonly #turns: Turns<RowLease>;

  constructor(options: PostgresMemoryOptions) {
    if (typeof options?.pool?.query !== 'function') {
      throw new TypeError('PostgresMemory needs { pool }, where pool is a pg.Pool.');
    }
    if (new.target === PostgresMemory)
      warnOfUnknownOptions('PostgresMemory', options, ['pool', 'schema', 'leaseMs']);
    refuseOldPg(options.pool);
    const leaseMs = checkLeaseMs(options);
    const spare = SpareConnection.beside(options.pool);
    this.#database = new Database(options.pool, options.schema);
    this.#writes = writeStatements(this.#database.tables);
    this.#turns = new Turns(
      leaseMs,
      (conversationId) => new RowLease(this.#database, spare, keyOf(conversationId), leaseMs),
      (conversationId, signal) => this.#recover(conversationId, { signal }),
    );
  }

  /** Creates or updates the tables now. Otherwise the first write does. */
  migrate(): Promise<void> {
    return this.#database.migrate();
  }

  async commitMessage(
    conversationId: string,
    message: Message,
    options?: OperationOptions,
  ): Promise<void> {
    const values = [...messageColumns(message), JSON.stringify(conversationId)];
    await this.#write('commit', conversationId, values, options);
  }

  async recall(conversationId: string, options: RecallOptions = {}): Promise<Message[]> {
    const { stored, isRunning } = await this.peek(conversationId, options);
    return recentTurns(
      stored.map((one) => recalled(one, isRunning)),
      options.maxChars,
    );
  }

  /** @internal What `recall` is made from, a live run's steps included. It may have a turn more. */
  async peek(conversationId: string, options: RecallOptions = {}): Promise<Peek> {
    const { maxChars } = options;
    const rows = await (requireCount('maxChars', maxChars ?? Infinity, 0) === Infinity
      ? this.#read('all', conversationId, [], options)
      : this.#read('recent', conversationId, [maxChars], options));
    const holder = rows.find(({ kind }) => kind === 'message')?.holder;
    const isRunning = typeof holder === 'string' && !hasDied(holder);
    return { stored: await parseMessages(conversationId, rows), isRunning };
  }

  async updateMessageTrace(
    conversationId: string,
    messageId: string,
    trace: IntermediateTrace,
    options?: OperationOptions,
  ): Promise<void> {
    await this.#writeToMessage('trace', conversationId, messageId, checkTrace(trace), options);
  }

  async saveStep(
    conversationId: string,
    messageId: string,
    record: Message,
    options?: OperationOptions,
  ): Promise<void> {
    const step = checkStoredMessage(record, 'A step');
    await this.#writeToMessage('step', conversationId, messageId, step, options);
  }

  lock(conversationId: string, options?: LockOptions): Promise<Unlock> {
    return this.#turns.lock(conversationId, options);
  }

  async savePause(
    conversationId: string,
    checkpoint: Checkpoint,
    options?: OperationOptions,
  ): Promise<void> {
    const { id, input } = checkPause(checkpoint);
    const pause = [keyOf(input?.id), ...bulkColumns(checkpoint), keyOf(id)];
    await this.#write('pause', conversationId, [...pause, JSON.stringify(conversationId)], options);
  }

  async loadPause(
    conversationId: string,
    options?: OperationOptions,
  ): Promise<Checkpoint | undefined> {
    return parsePause(conversationId, await this.#read('pause', conversationId, [], options));
  }

  claimPause(
    conversationId: string,
    checkpointId: string,
    options?: OperationOptions,
  ): Promise<boolean> {
    return this.#write('claim', conversationId, [keyOf(checkpointId)], options);
  }

  async listConversations(): Promise<ConversationSummary[]> {
    const rows = await this.#select<{ id: string; time: string }>('list', []);
    return rows.map(({ id, time }) => ({ id: JSON.parse(id) as string, updatedAt: Number(time) }));
  }

  deleteConversation(conversationId: string): Promise<boolean> {
    return this.#write('delete', conversationId, []);
  }

  async #recover(conversationId: string, options: OperationOptions): Promise<void> {
    const rows = await this.#read('withSteps', conversationId, [], options);
    for (const stored of await parseMessages(conversationId, rows)) {
      const trace = traceOf(recalled(stored, false));
      if (trace) await this.updateMessageTrace(conversationId, stored.message.id, trace, options);
    }
  }

  #read(kind: Read, id: string, values: unknown[], options?: OperationOptions): Promise<Row[]> {
    const read = () => this.#select<Row>(kind, [keyOf(id), ...values]);
    return this.#turns.inOrder(id, read, options?.signal);
  }

  #select<Found>(kind: Read, values: unknown[]): Promise<Found[]> {
    const { tables } = this.#database;
    return this.#database.read((version) => readStatements(tables, version)[kind], values);
  }

  async #writeToMessage(
    kind: Write,
    id: string,
    messageId: string,
    data: object,
    options?: OperationOptions,
  ): Promise<void> {
    const isDone = await this.#write(kind, id, [keyOf(messageId), ...bulkColumns(data)], options);
    if (!isDone) throw noSuchUserMessage(id, messageId);
  }

  /** It names the lock's holder, so a statement that arrives after its turn is over writes nothing. */
  #write(kind: Write, id: string, values: unknown[], options?: OperationOptions): Promise<boolean> {
    const write = async () => {
      const all = [keyOf(id), this.#turns.held(id)?.holder ?? null, ...values];
      await this.#database.migrate();
      const [row] = await this.#database.query<Record<string, string>>(this.#writes[kind], all);
      this.#database.checkVersion(row?.version);
      if (row?.is_held !== 'true') throw lockLost(id);
      return row.is_done === 'true';
    };
    return this.#turns.inOrder(id, write, options?.signal);
  }
}

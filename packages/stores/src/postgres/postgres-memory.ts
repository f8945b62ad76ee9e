import {
  type Checkpoint,
  type ConversationSummary,
  type Memory,
  noSuchUserMessage,
  type RecallOptions,
  recentTurns,
  traceOf,
  type Unlock,
} from '../../../agent/src';
import { type IntermediateTrace, type Message, requireCount } from '../../../core/src';
import { checkPause, checkStoredMessage, checkTrace } from '../shared/checks';
import { lockLost } from '../shared/errors';
import { hasDied } from '../shared/holder';
import { keyOf } from '../shared/key';
import { checkLeaseMs, type LeaseOptions } from '../shared/lease';
import { recalled } from '../shared/steps';
import { Turns } from '../shared/turns';
import { Database, type PostgresPool } from './database';
import { refuseOldPg } from './pg-version';
import { RowLease } from './row-lease';
import { messageColumns, type MessageRow, parseMessage, parsePause } from './rows';
import { readStatements, type Write, writeStatements } from './statements';

export interface PostgresMemoryOptions extends LeaseOptions {
  /** Your own `pg.Pool`. The store never ends it. */
  pool: PostgresPool;
  /** Where the tables go, created if need be. By default, the connection's search path decides. */
  schema?: string;
}

/** Keeps conversations in PostgreSQL, for any number of processes and machines. */
export class PostgresMemory implements Required<Memory> {
  readonly #database: Database;
  readonly #reads: ReturnType<typeof readStatements>;
  readonly #writes: Record<Write, string>;
  readonly #turns: Turns<RowLease>;

  constructor(options: PostgresMemoryOptions) {
    if (typeof options?.pool?.query !== 'function') {
      throw new TypeError('PostgresMemory needs { pool }, where pool is a pg.Pool.');
    }
    refuseOldPg(options.pool);
    const leaseMs = checkLeaseMs(options);
    this.#database = new Database(options.pool, options.schema);
    this.#reads = readStatements(this.#database.tables);
    this.#writes = writeStatements(this.#database.tables);
    this.#turns = new Turns(
      leaseMs,
      (conversationId) => new RowLease(this.#database, keyOf(conversationId), leaseMs),
      (conversationId) => this.#recover(conversationId),
    );
  }

  /** Creates or updates the tables now. Otherwise the first write does. */
  migrate(): Promise<void> {
    return this.#database.migrate();
  }

  async commitMessage(conversationId: string, message: Message): Promise<void> {
    const values = [JSON.stringify(conversationId), ...messageColumns(message)];
    await this.#write('commit', conversationId, values);
  }

  async recall(conversationId: string, { maxChars }: RecallOptions = {}): Promise<Message[]> {
    const rows = await (requireCount('maxChars', maxChars ?? Infinity, 0) === Infinity
      ? this.#read<MessageRow>(this.#reads.all, conversationId)
      : this.#read<MessageRow>(this.#reads.recent, conversationId, maxChars));
    const holder = rows[0]?.holder;
    const isRunning = typeof holder === 'string' && !hasDied(holder);
    const messages = rows.map((row) => recalled(parseMessage(conversationId, row), isRunning));
    return recentTurns(messages, maxChars);
  }

  async updateMessageTrace(
    conversationId: string,
    messageId: string,
    trace: IntermediateTrace,
  ): Promise<void> {
    await this.#writeToMessage('trace', conversationId, messageId, checkTrace(trace));
  }

  async saveStep(conversationId: string, messageId: string, record: Message): Promise<void> {
    const step = checkStoredMessage(record, 'A step');
    await this.#writeToMessage('step', conversationId, messageId, step);
  }

  lock(conversationId: string, options?: { signal?: AbortSignal | undefined }): Promise<Unlock> {
    return this.#turns.lock(conversationId, options?.signal);
  }

  async savePause(conversationId: string, checkpoint: Checkpoint): Promise<void> {
    const pause = [keyOf(checkPause(checkpoint).id), JSON.stringify(checkpoint)];
    await this.#write('pause', conversationId, [JSON.stringify(conversationId), ...pause]);
  }

  async loadPause(conversationId: string): Promise<Checkpoint | undefined> {
    const [row] = await this.#read<{ pause: string }>(this.#reads.pause, conversationId);
    return row && parsePause(conversationId, row.pause);
  }

  claimPause(conversationId: string, checkpointId: string): Promise<boolean> {
    return this.#write('claim', conversationId, [keyOf(checkpointId)]);
  }

  async listConversations(): Promise<ConversationSummary[]> {
    const rows = await this.#database.read<{ id: string; time: string }>(this.#reads.list);
    return rows.map(({ id, time }) => ({ id: JSON.parse(id) as string, updatedAt: Number(time) }));
  }

  deleteConversation(conversationId: string): Promise<boolean> {
    return this.#write('delete', conversationId, []);
  }

  async #recover(conversationId: string): Promise<void> {
    for (const row of await this.#read<MessageRow>(this.#reads.withSteps, conversationId)) {
      const message = recalled(parseMessage(conversationId, row), false);
      const trace = traceOf(message);
      if (trace) await this.updateMessageTrace(conversationId, message.id, trace);
    }
  }

  #read<Row>(text: string, id: string, ...values: unknown[]): Promise<Row[]> {
    return this.#turns.inOrder(id, () => this.#database.read<Row>(text, [keyOf(id), ...values]));
  }

  async #writeToMessage(kind: Write, id: string, messageId: string, data: object): Promise<void> {
    const isDone = await this.#write(kind, id, [keyOf(messageId), JSON.stringify(data)]);
    if (!isDone) throw noSuchUserMessage(id, messageId);
  }

  #write(kind: Write, id: string, values: unknown[]): Promise<boolean> {
    return this.#turns.inOrder(id, async () => {
      await this.#database.migrate();
      const all = [keyOf(id), this.#turns.held(id)?.holder ?? null, ...values];
      const [row] = await this.#database.query<Record<string, string>>(this.#writes[kind], all);
      this.#database.checkVersion(row?.version);
      if (row?.is_held !== 'true') throw lockLost(id);
      return row.is_done === 'true';
    });
  }
}

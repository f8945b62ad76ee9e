import { preview } from '../../../core/src';
import { codeOf, newerFormat, StoreError } from '../shared/errors';
import { migrationScript, type Tables, VERSION } from './migrations';

/** The part of `pg.Pool` that the store uses. */
export interface PostgresPool {
  query(text: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
}

const SCHEMA_NAME = /^[\p{L}\p{N}_-]+$/u;
const MAX_NAME_BYTES = 63;
/** A serialization failure and a deadlock. The statement was undone, and can simply run again. */
const CONFLICTS: unknown[] = ['40001', '40P01'];
const MAX_ATTEMPTS = 50;

/**
 * Every operation is one statement, so no connection is held from one to the next. That is what lets
 * any number of conversations, and the application's own tools, share a pool of one.
 */
export class Database {
  readonly tables: Tables;
  readonly #schema: string | undefined;
  #isMigrated = false;
  #hasTables = false;

  constructor(
    private readonly pool: PostgresPool,
    schema: string | undefined,
  ) {
    this.#schema = schema === undefined ? undefined : quoteSchema(schema);
    const table = (name: string) => `${this.#schema ? `${this.#schema}.` : ''}toolwright_${name}`;
    this.tables = {
      format: table('format'),
      conversations: table('conversations'),
      messages: table('messages'),
      steps: table('steps'),
      parts: table('parts'),
      locks: table('locks'),
    };
  }

  async query<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    for (let attempt = 1; ; attempt++) {
      try {
        return (await this.pool.query(text, values)).rows as Row[];
      } catch (error) {
        if (attempt === MAX_ATTEMPTS || !CONFLICTS.includes(codeOf(error))) throw error;
      }
    }
  }

  /** Reads tables of any version as they are, and gives no rows if there are none yet. */
  async read<Row>(textFor: (version: number) => string, values?: unknown[]): Promise<Row[]> {
    const version = await this.#version();
    if (version === 0) return [];
    const rows = await this.query<Row>(textFor(version), values);
    // Another process may have migrated the tables in between, and written in the new way.
    const isStale = version < VERSION && (await this.#version()) !== version;
    return isStale ? this.read(textFor, values) : rows;
  }

  /** Callers share no attempt, so that one that is never answered holds up nobody else. */
  async migrate(): Promise<void> {
    // Asking first means that a role which may not create tables can use ones that exist.
    if (!this.#isMigrated && (await this.#version()) !== VERSION) {
      await this.query(migrationScript(this.tables, this.#schema));
      await this.#version();
    }
    this.#isMigrated = true;
  }

  checkVersion(version: unknown): number {
    const found = Number(version);
    if (found > VERSION) throw newerFormat(`The table ${this.tables.format}`, found, VERSION);
    if (found >= 1) return found;
    throw new StoreError('damaged', `The table ${this.tables.format} holds no format version.`);
  }

  async #version(): Promise<number> {
    const { format } = this.tables;
    const exists = 'select 1 where to_regclass($1) is not null';
    if (!this.#hasTables && (await this.query(exists, [format])).length === 0) return 0;
    this.#hasTables = true;
    const [row] = await this.query<{ version: unknown }>(`select version::text from ${format}`);
    return this.checkVersion(row?.version);
  }
}

function quoteSchema(schema: string): string {
  const isName = typeof schema === 'string' && SCHEMA_NAME.test(schema);
  if (isName && Buffer.byteLength(schema) <= MAX_NAME_BYTES) return `"${schema}"`;
  throw new TypeError(
    `schema must be up to ${MAX_NAME_BYTES} bytes of letters, digits, _ and -, but is ${preview(schema)}.`,
  );
}

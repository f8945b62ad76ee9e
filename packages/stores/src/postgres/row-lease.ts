import { hasDied, newHolder } from '../shared/holder';
import type { Lease } from '../shared/lease';
import type { Database } from './database';
import type { SpareConnection } from './spare-connection';

const EXPIRY = `clock_timestamp() + $3::integer * interval '1 millisecond'`;

/** A lock is a row, timed by the database's clock. An advisory lock would tie up a connection. */
export class RowLease implements Lease {
  readonly holder = newHolder();
  /** With its schema, as a spare connection lacks a search path that the pool sets on its own. */
  #table = '';
  #isWaitingForPool = false;

  constructor(
    private readonly database: Database,
    private readonly spare: SpareConnection | undefined,
    private readonly key: string,
    private readonly leaseMs: number,
  ) {}

  async tryTake(): Promise<boolean> {
    const { database, key } = this;
    await database.migrate();
    if (await this.#takeFrom(null)) return true;
    const [rival] = await database.query<{ holder: string }>(
      `select holder from ${database.tables.locks} where conversation = $1`,
      [key],
    );
    return rival !== undefined && hasDied(rival.holder) && this.#takeFrom(rival.holder);
  }

  /** While the last renewal still waits for the pool, this one goes around it. */
  async renew(): Promise<boolean> {
    const { database, spare, key, holder, leaseMs } = this;
    const text = `update ${this.#table} set expires_at = ${EXPIRY}
       where conversation = $1 and holder = $2 returning 1`;
    const values = [key, holder, leaseMs];
    if (spare && this.#isWaitingForPool) return (await spare.query(text, values)).length > 0;
    this.#isWaitingForPool = true;
    const rows = await database.query(text, values).finally(() => (this.#isWaitingForPool = false));
    return rows.length > 0;
  }

  async release(): Promise<void> {
    const { database, key, holder } = this;
    const text = `delete from ${database.tables.locks} where conversation = $1 and holder = $2`;
    await database.query(text, [key, holder]);
  }

  async #takeFrom(deadHolder: string | null): Promise<boolean> {
    const { database, key, holder, leaseMs } = this;
    const [taken] = await database.query<{ schema: string }>(
      `insert into ${database.tables.locks} as held values ($1, $2, ${EXPIRY})
       on conflict (conversation) do update set holder = $2, expires_at = ${EXPIRY}
       where held.expires_at <= clock_timestamp() or held.holder = $4
       returning (select relnamespace::regnamespace::text from pg_class where oid = held.tableoid) as schema`,
      [key, holder, leaseMs, deadHolder],
    );
    if (taken) this.#table = `${taken.schema}.toolwright_locks`;
    return taken !== undefined;
  }
}

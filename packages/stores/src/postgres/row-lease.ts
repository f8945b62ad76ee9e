import { hasDied, newHolder } from '../shared/holder';
import type { Lease } from '../shared/lease';
import type { Database } from './database';

const EXPIRY = `clock_timestamp() + $3::integer * interval '1 millisecond'`;

/** A lock is a row, timed by the database's clock. An advisory lock would tie up a connection. */
export class RowLease implements Lease {
  readonly holder = newHolder();

  constructor(
    private readonly database: Database,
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

  async renew(): Promise<void> {
    const { database, key, holder, leaseMs } = this;
    await database.query(
      `update ${database.tables.locks} set expires_at = ${EXPIRY}
       where conversation = $1 and holder = $2`,
      [key, holder, leaseMs],
    );
  }

  async release(): Promise<void> {
    const { database, key, holder } = this;
    const text = `delete from ${database.tables.locks} where conversation = $1 and holder = $2`;
    await database.query(text, [key, holder]);
  }

  async #takeFrom(deadHolder: string | null): Promise<boolean> {
    const { database, key, holder, leaseMs } = this;
    const taken = await database.query(
      `insert into ${database.tables.locks} as old values ($1, $2, ${EXPIRY})
       on conflict (conversation) do update set holder = $2, expires_at = ${EXPIRY}
       where old.expires_at <= clock_timestamp() or old.holder = $4
       returning 1`,
      [key, holder, leaseMs, deadHolder],
    );
    return taken.length > 0;
  }
}

import type { PostgresPool } from './database';

interface Client extends PostgresPool {
  connect(): Promise<unknown>;
  end(): Promise<unknown>;
  on(event: 'error', listener: () => void): unknown;
}

/** What a `pg.Pool` makes its own connections from. */
interface Recipe {
  Client: new (options: object) => Client;
  options: object;
}

/**
 * One connection beside the pool, open only while it is in use. It renews the leases of live runs
 * when the application's own queries have taken every connection of the pool.
 */
export class SpareConnection {
  #open: { client: Client; last: Promise<unknown> } | undefined;

  private constructor(private readonly recipe: Recipe) {}

  /** Nothing for a pool that does not say how it connects. */
  static beside(pool: PostgresPool): SpareConnection | undefined {
    const { Client, options } = pool as Partial<Recipe>;
    const isRecipe = typeof Client === 'function' && options !== undefined;
    return isRecipe ? new SpareConnection({ Client, options }) : undefined;
  }

  async query(text: string, values: unknown[]): Promise<unknown[]> {
    const open = (this.#open ??= this.#connect());
    // One at a time. If one fails, so do those behind it, and their next attempts connect anew.
    const answer = open.last.then(() => open.client.query(text, values));
    open.last = answer;
    try {
      return (await answer).rows;
    } finally {
      if (open.last === answer) {
        this.#open = undefined;
        open.client.end().catch(() => {});
      }
    }
  }

  #connect() {
    const client = new this.recipe.Client(this.recipe.options);
    // A broken connection also rejects the query that is under way.
    client.on('error', () => {});
    return { client, last: client.connect() };
  }
}

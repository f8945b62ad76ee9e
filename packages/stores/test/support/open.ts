import { Pool } from 'pg';
import { FileMemory } from 'toolwright/file';
import { PostgresMemory } from 'toolwright/postgres';

/** Opens the store at `{ directory }` or `{ schema }`, a place that can be sent to a child as JSON. */
export function openStore(place, poolOptions = {}) {
  if (place.directory) return { memory: new FileMemory(place), close: async () => {} };
  const pool = new Pool({ connectionString: process.env.DATABASE_URL, ...poolOptions });
  return { memory: new PostgresMemory({ pool, ...place }), pool, close: () => pool.end() };
}

export async function dropSchema(schema) {
  const { pool, close } = openStore({ schema });
  await pool.query(`drop schema if exists "${schema}" cascade`).finally(close);
}

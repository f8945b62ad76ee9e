// The `toolwright/postgres` entry.
export { StoreError } from '../shared/errors';
export type { PostgresPool } from './database';
export { PostgresMemory, type PostgresMemoryOptions } from './postgres-memory';

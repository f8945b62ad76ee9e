// The `toolwright/postgres` entry.
export { StoreError } from '../shared/errors';
export { PostgresMemory, type PostgresMemoryOptions } from './postgres-memory';

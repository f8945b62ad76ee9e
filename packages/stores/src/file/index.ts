// The `toolwright/file` entry.
export { StoreError } from '../shared/errors';
export { FileMemory, type FileMemoryOptions } from './file-memory';

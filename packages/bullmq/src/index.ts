// The `toolwright/bullmq` entry.
export type { CloseOptions, QueueOptions } from './options';
export { type RemoteTools, remoteTools, type RemoteToolsOptions } from './remote-tools';
export { serveTools, type ServeToolsOptions, type ToolWorker } from './serve-tools';

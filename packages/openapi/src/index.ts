// The `toolwright/openapi` entry.
export { OpenApiError } from './errors';
export { fromOpenApi } from './from-openapi';
export type { OpenApiOperation, OpenApiOptions } from './options';

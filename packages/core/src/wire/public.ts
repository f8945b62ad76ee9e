export type { SchemaFormat, ToolSchema } from './formats';

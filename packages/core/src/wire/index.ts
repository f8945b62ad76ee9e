export { fileNote, isPdf, plainestForm } from './files';
export { SCHEMA_FORMATS, toWireTools } from './formats';
export { MCP_HEADER, mcpHeaderFaults, withObjectFields } from './mcp';
export type { ReadReply } from './replies';
export { type CallResult, imageCaption } from './results';
export { dropAbsentNulls } from './strict/nulls';
export { type WireFormat, wireFormat } from './wire-format';

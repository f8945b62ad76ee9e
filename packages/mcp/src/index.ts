// The `toolwright/mcp` entry. It loads no MCP package until a server starts.
export { fromMcp, type FromMcpOptions, type SkippedMcpTool } from './client/from-mcp';
export type { McpClient, McpClientV1 } from './client/mcp-client';
export { type McpSync, syncMcpTools, type SyncMcpOptions } from './client/sync';
export { type McpContent, mcpContent } from './content';
export { type McpHttpServer, serveMcpHttp } from './server/http';
export type { Authenticate, McpHttpOptions, McpServerOptions } from './server/options';
export { type McpStdioOptions, type McpStdioServer, serveMcpStdio } from './server/stdio';

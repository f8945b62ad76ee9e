// A client of the 1.x SDK as an application passes it. It is compiled, and never run.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { ToolRegistry } from 'toolwright';
import { fromMcp, syncMcpTools } from 'toolwright/mcp';

const client = new Client({ name: 'app', version: '1' });

fromMcp(client);
syncMcpTools(new ToolRegistry(), client);

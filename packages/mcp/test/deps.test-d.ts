import { ToolRegistry } from 'toolwright';
import { serveMcpHttp, serveMcpStdio } from 'toolwright/mcp';

const plain = new ToolRegistry();
const needy = new ToolRegistry<{ user: string }>();

serveMcpStdio(plain);
void serveMcpHttp(plain.select('public'), { port: 3000 });
serveMcpStdio(needy, { deps: { user: 'a' } });
void serveMcpHttp(needy, { deps: { user: 'a' } });
void serveMcpHttp(needy, { authenticate: ({ url }) => (url ? { user: url } : undefined) });

// @ts-expect-error These tools need deps.
serveMcpStdio(needy);
// @ts-expect-error Likewise.
void serveMcpHttp(needy, { port: 3000 });
// @ts-expect-error The hook gives deps of the wrong type.
void serveMcpHttp(needy, { authenticate: () => ({ user: 1 }) });

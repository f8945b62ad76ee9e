import type { RequestId, Server, ServerContext, Tool } from '@modelcontextprotocol/server';
import { randomHex, type ToolReturn, type ToolView } from '../../../core/src';
import { annotationsOf } from '../annotations';
import type { McpServerOptions } from './options';
import { progressCounter, toCallResult } from './results';
import { serverSdk } from './sdk';

/** One connection over stdio, or one request over HTTP. Clients never share a `Server`. */
export interface Exchange<Deps> {
  deps: Deps;
  /** Hears of a call as it starts, and gives what to do when it has ended. */
  onCall?: (id: RequestId) => () => void;
}

export function createServer<Deps>(
  tools: ToolView<Deps>,
  { name = 'toolwright', version = '0.0.0', instructions }: McpServerOptions,
  { deps, onCall }: Exchange<Deps>,
): Server {
  const { Server, ProtocolError, ProtocolErrorCode } = serverSdk();
  // The low-level class, as `McpServer` would validate the arguments before our repair could.
  const server = new Server(
    { name, version },
    { capabilities: { tools: { listChanged: true } }, instructions },
  );

  server.setRequestHandler('tools/list', () => ({ tools: describeTools(tools) }));

  server.setRequestHandler('tools/call', async ({ params }, context) => {
    const { id, signal } = context.mcpReq;
    const onEnd = onCall?.(id);
    const result = await tools.dispatch(
      // Every client counts its requests from the same start, so `id` would not tell calls apart.
      { id: `mcp_${randomHex(8)}`, name: params.name, arguments: params.arguments },
      { deps, signal, canAskApproval: false, onProgress: progressSender(context) },
    );
    onEnd?.();
    if (result.error?.code === 'unknown_tool') {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, result.error.message);
    }
    return toCallResult(result);
  });
  return server;
}

function describeTools<Deps>(tools: ToolView<Deps>): Tool[] {
  return tools.getSchemas('mcp').map((schema) => {
    const tool = tools.get(schema.name);
    const annotations = tool ? annotationsOf(tool) : {};
    return Object.keys(annotations).length > 0 ? { ...schema, annotations } : schema;
  });
}

function progressSender({ mcpReq }: ServerContext) {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  const count = progressCounter();
  return (result: ToolReturn) =>
    mcpReq
      .notify({ method: 'notifications/progress', params: { progressToken, ...count(result) } })
      // A client that has gone aborts the call through its signal.
      .catch(() => {});
}

/** Calls `listener` once for a burst of changes to the registry, and gives a way to stop. */
export function onToolsChange<Deps>(tools: ToolView<Deps>, listener: () => void): () => void {
  let pending: NodeJS.Immediate | undefined;
  const schedule = () => {
    clearImmediate(pending);
    pending = setImmediate(listener);
  };
  tools.events.on('change', schedule);
  return () => {
    clearImmediate(pending);
    tools.events.off('change', schedule);
  };
}

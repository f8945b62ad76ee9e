import type {
  McpServer,
  RequestId,
  Server,
  ServerContext,
  Tool,
} from '@modelcontextprotocol/server';
import {
  noSuchTool,
  randomHex,
  Rewordings,
  type ToolFailure,
  type ToolReturn,
  type ToolView,
  withObjectFields,
  withShownError,
} from '../../../core/src';
import { annotationsOf } from '../annotations';
import { mirroredTool } from './mirrored';
import type { McpServerOptions } from './options';
import { outputSchemaOf, progressCounter, toCallResult } from './results';
import { serverSdk } from './sdk';

/** One connection over stdio, or one request over HTTP. Clients never share a `Server`. */
export interface Exchange<Deps> {
  deps: Deps;
  /** Hears of a call as it starts, and gives what to do when it has ended. */
  onCall?: (id: RequestId) => () => void;
}

export function createServer<Deps>(
  tools: ToolView<Deps>,
  options: McpServerOptions,
  exchange: Exchange<Deps>,
): Server {
  // The low-level class, as `McpServer` would validate the arguments before our repair could.
  return answering(new (serverSdk().Server)(...settingsOf(options)), tools, exchange);
}

/**
 * The server for a 2026 request over HTTP. The SDK checks `Mcp-Param-*` headers against the body
 * only for a tool that an `McpServer` knows, so the tool is declared to one. We still answer it.
 */
export async function createModernServer<Deps>(
  tools: ToolView<Deps>,
  options: McpServerOptions,
  exchange: Exchange<Deps>,
  request: Request | undefined,
): Promise<Server | McpServer> {
  const mirrored = await mirroredTool(tools, exchange.deps, request);
  if (mirrored === undefined) return createServer(tools, options, exchange);
  const outer = new (serverSdk().McpServer)(...settingsOf(options));
  outer.registerTool(mirrored.name, { inputSchema: mirrored.schema }, () => ({ content: [] }));
  answering(outer.server, tools, exchange);
  return outer;
}

function settingsOf({ name = 'toolwright', version = '0.0.0', instructions }: McpServerOptions) {
  const capabilities = { tools: { listChanged: true } };
  return [
    { name, version },
    { capabilities, instructions },
  ] as const;
}

function answering<Deps>(
  server: Server,
  tools: ToolView<Deps>,
  { deps, onCall }: Exchange<Deps>,
): Server {
  const { ProtocolError, ProtocolErrorCode } = serverSdk();
  server.setRequestHandler('tools/list', async () => ({
    tools: describeTools(await tools.allowedIfRestricted(deps)),
  }));

  server.setRequestHandler('tools/call', async ({ params }, context) => {
    const { id, signal } = context.mcpReq;
    const onEnd = onCall?.(id);
    const tool = tools.get(params.name);
    const result = await tools.dispatch(
      // Every client counts its requests from the same start, so `id` would not tell calls apart.
      { id: `mcp_${randomHex(8)}`, name: params.name, arguments: params.arguments },
      { deps, signal, canAskApproval: false, ...progressOptions(context) },
    );
    onEnd?.();
    if (!result.ok && readsAsAbsent(result, params.name)) {
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        withShownError(result).error.message,
      );
    }
    // For a 2025 client, the SDK puts a value that is no object, and its schema, under `result`.
    return server.projectCallToolResult(toCallResult(result, tool), outputSchemaOf(tool));
  });
  return server;
}

/** A tool that a rule hides is answered as one that does not exist. A hook's own refusal is not. */
function readsAsAbsent({ error: { code, message } }: ToolFailure, name: string): boolean {
  return code === 'unknown_tool' || (code === 'forbidden' && message.startsWith(noSuchTool(name)));
}

function describeTools<Deps>(tools: ToolView<Deps>): Tool[] {
  return tools.getSchemas('mcp').map((schema) => {
    const tool = tools.get(schema.name);
    const annotations = tool ? annotationsOf(tool) : {};
    const returns = outputSchemaOf(tool);
    return {
      ...schema,
      ...(returns && { outputSchema: withObjectFields(returns) }),
      ...(Object.keys(annotations).length > 0 && { annotations }),
    };
  });
}

function progressOptions({ mcpReq }: ServerContext) {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  const count = progressCounter();
  const rewordings = new Rewordings();
  const onProgress = (result: ToolReturn) =>
    mcpReq
      .notify({
        method: 'notifications/progress',
        params: { progressToken, ...count(rewordings.conceal(result)) },
      })
      // A client that has gone aborts the call through its signal.
      .catch(() => {});
  return { onProgress, onStep: rewordings.note };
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

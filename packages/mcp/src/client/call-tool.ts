import type { Client, Progress, Tool } from '@modelcontextprotocol/client';
import {
  abortScope,
  channel,
  type ForeignResult,
  type ToolReturn,
  toolReturn,
} from '../../../core/src';
import { explain } from './explain';
import { fromResult, tidy } from './read-result';
import { type Tap, tapped } from './tap';

export interface RemoteTool {
  client: Client;
  definition: Tool;
  output(): ForeignResult | undefined;
  timeoutMs: number;
}

/** Yields each progress notification, and returns the result. */
export async function* callTool(tool: RemoteTool, args: unknown, signal: AbortSignal) {
  let result: ToolReturn | undefined;
  yield* channel<ToolReturn>(signal, async (send, cancelled) => {
    result = await request(tool, args, cancelled, (progress) => void send(fromProgress(progress)));
  });
  return result;
}

async function request(
  { client, definition, output, timeoutMs }: RemoteTool,
  args: unknown,
  signal: AbortSignal,
  onprogress: (progress: Progress) => void,
): Promise<ToolReturn> {
  if (client.transport === undefined) {
    const message = 'The connection to the MCP server is closed, so the tool has not run.';
    return toolReturn({ error: { code: 'connection_lost', message } });
  }
  const scope = abortScope(signal);
  let wasAsked = false;
  const tap: Tap = {
    onBroken: () => scope.abort(new Error('the response ended early')),
    onResult(result) {
      wasAsked = result.resultType === 'input_required';
      return tidy(result, client.getProtocolEra());
    },
  };
  try {
    const result = await tapped(client, tap, (options) =>
      client.callTool(
        { name: definition.name, arguments: args as Record<string, unknown> },
        {
          ...options,
          toolDefinition: definition,
          signal: scope.signal,
          timeout: timeoutMs,
          resetTimeoutOnProgress: true,
          onprogress,
        },
      ),
    );
    return fromResult(result, output());
  } catch (error) {
    // The client words every abort as a time-out.
    const cause: unknown = scope.signal.aborted ? scope.signal.reason : error;
    return toolReturn({
      error: { ...explain(cause, timeoutMs, wasAsked && !scope.signal.aborted), cause },
    });
  } finally {
    scope.release();
  }
}

function fromProgress({ progress, total, message }: Progress): ToolReturn {
  const count = total === undefined ? `${progress}` : `${progress} of ${total}`;
  return toolReturn({ origin: { progress, total, message }, resultForLlm: message ?? count });
}

import type { CallToolResult, Client, Progress, Tool } from '@modelcontextprotocol/client';
import {
  abortScope,
  channel,
  messageOf,
  OUTCOME_UNKNOWN,
  renderValue,
  type ToolError,
  type ToolReturn,
  toolReturn,
} from '../../../core/src';
import { ERROR_CODE_KEY, mcpContent, readContent } from '../content';
import { tapped } from './tap';

export interface RemoteTool {
  client: Client;
  definition: Tool;
  timeoutMs: number;
}

/** The codes that a server may choose. With any other, it could pause or stop the caller's chain. */
const PASSED_ON: unknown[] = [
  'invalid_arguments',
  'invalid_return',
  'too_large',
  'timeout',
  'connection_lost',
  'denied',
];

/** Yields each progress notification, and returns the result. */
export async function* callTool(tool: RemoteTool, args: unknown, signal: AbortSignal) {
  let result: ToolReturn | undefined;
  yield* channel<ToolReturn>(signal, async (send, cancelled) => {
    result = await request(tool, args, cancelled, (progress) => void send(fromProgress(progress)));
  });
  return result;
}

async function request(
  { client, definition, timeoutMs }: RemoteTool,
  args: unknown,
  signal: AbortSignal,
  onprogress: (progress: Progress) => void,
): Promise<ToolReturn> {
  if (client.transport === undefined) {
    const message = 'The connection to the MCP server is closed, so the tool has not run.';
    return toolReturn({ error: { code: 'connection_lost', message } });
  }
  const scope = abortScope(signal);
  const onBroken = () => scope.abort(new Error('the response ended early'));
  try {
    const result = await tapped(client, { onBroken }, (options) =>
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
    return fromResult(result);
  } catch (error) {
    // The client words every abort as a time-out.
    const cause: unknown = scope.signal.aborted ? scope.signal.reason : error;
    return toolReturn({ error: { ...explain(cause, timeoutMs), cause } });
  } finally {
    scope.release();
  }
}

function fromProgress({ progress, total, message }: Progress): ToolReturn {
  const count = total === undefined ? `${progress}` : `${progress} of ${total}`;
  return toolReturn({ origin: { progress, total, message }, resultForLlm: message ?? count });
}

function fromResult({ content, structuredContent, isError, _meta }: CallToolResult): ToolReturn {
  const { text, images } = readContent(content);
  const isStructured = structuredContent !== undefined;
  const worded = text || (isStructured ? renderValue(structuredContent) : '');
  if (isError) {
    const given = _meta?.[ERROR_CODE_KEY];
    const code = PASSED_ON.includes(given) ? String(given) : 'execution_failed';
    const message = worded.replace(/^Error: /, '') || 'The tool failed, and gave no reason.';
    return toolReturn({ origin: structuredContent, images, error: { code, message } });
  }
  if (isStructured) return toolReturn({ origin: structuredContent, resultForLlm: worded, images });
  if (content.length === 0) return toolReturn({ origin: undefined });
  const isPlainText = content.every(({ type }) => type === 'text');
  return isPlainText ? toolReturn({ origin: text }) : mcpContent(content);
}

/** Only a refusal is `execution_failed`, as `@Retry` repeats that whatever the tool does. */
function explain(error: unknown, timeoutMs: number): ToolError {
  const { name, code, status } = Object(error) as Record<string, unknown>;
  const detail = messageOf(error);
  if (code === 'REQUEST_TIMEOUT') {
    const message = `The MCP server was silent for ${timeoutMs} ms. ${OUTCOME_UNKNOWN}`;
    return { code: 'timeout', message };
  }
  const isAnswer = typeof code === 'number';
  if (code === 'INVALID_RESULT' || (isAnswer && /output schema/i.test(detail))) {
    return {
      code: 'invalid_return',
      message: `The tool ran, but its result is invalid: ${detail}`,
    };
  }
  if (isAnswer || name === 'UnauthorizedError' || Number(status) < 500) {
    return { code: 'execution_failed', message: detail };
  }
  const message = `The connection to the MCP server failed (${detail}). ${OUTCOME_UNKNOWN}`;
  return { code: 'connection_lost', message };
}

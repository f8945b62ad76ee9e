import type { CallToolResult, Client, Progress } from '@modelcontextprotocol/client';
import { abortScope, isRecord, MAX_TIMER_MS, messageOf } from '../../../core/src';
import { tidy } from './read-result';
import { watchForDeath } from './watch';

/** What is used of a `Client` of `@modelcontextprotocol/sdk` 1.x. */
export interface Version1 extends Pick<
  Client,
  'transport' | 'getServerVersion' | 'getServerCapabilities' | 'ping'
> {
  request(request: object, schema: object, options?: object): Promise<unknown>;
  callTool(params: object, schema: object, options: object): Promise<unknown>;
  setNotificationHandler(schema: object, handler: () => void): void;
}

interface CallOptions {
  signal: AbortSignal;
  timeout: number;
  onprogress(progress: Progress): void;
}

/** Stands in for a Zod schema. The SDK's own refuse the kinds of content that came after them. */
const UNCHECKED = {
  parse: (data: unknown) => data,
  safeParse: (data: unknown) => ({ success: true, data }),
};

/** Gives a 1.x client those methods of version 2 that the importer calls, with their errors. */
export function asVersion2(client: Version1): Client {
  const adapter = {
    get transport() {
      return client.transport;
    },
    getProtocolEra: () => 'legacy',
    getServerVersion: () => client.getServerVersion(),
    getServerCapabilities: () => client.getServerCapabilities(),
    request: (request: object) => client.request(request, UNCHECKED),
    callTool: (params: object, options: CallOptions) => callTool(client, params, options),
    setNotificationHandler: (method: string, handler: () => void) =>
      client.setNotificationHandler(
        { ...UNCHECKED, shape: { method: { value: method } } },
        handler,
      ),
  };
  return adapter as unknown as Client;
}

async function callTool(client: Version1, params: object, options: CallOptions) {
  const scope = abortScope(options.signal);
  // The clock is ours, as the first releases do not start theirs again on progress.
  const clock = setTimeout(
    () => scope.abort(coded('REQUEST_TIMEOUT', 'Request timed out')),
    options.timeout,
  );
  const stopWatching = watchForDeath(client, (cause) => scope.abort(cause));
  const onprogress = (progress: Progress) => {
    clock.refresh();
    options.onprogress(progress);
  };
  let result: unknown;
  try {
    const given = { signal: scope.signal, timeout: MAX_TIMER_MS, onprogress };
    result = await client.callTool(params, UNCHECKED, given);
  } catch (error) {
    throw scope.signal.aborted ? scope.signal.reason : translate(error, client);
  } finally {
    clearTimeout(clock);
    stopWatching();
    scope.release();
  }
  return checkResult(result);
}

const coded = (code: string, message: string) => Object.assign(new Error(message), { code });

/** In 1.x, a numeric `code` may be the server's answer, a closed connection or an HTTP status. */
function translate(cause: unknown, client: Version1): unknown {
  const message = messageOf(cause);
  const { code, constructor } = Object(cause);
  if (client.transport === undefined) return new Error(message, { cause });
  if (message.startsWith('MCP error')) return cause;
  const isUnauthorized = constructor.name === 'UnauthorizedError';
  const status = isUnauthorized ? 401 : (/\(HTTP (\d+)\)/.exec(message)?.[1] ?? code);
  return Object.assign(new Error(message, { cause }), {
    status: status >= 400 ? status : undefined,
  });
}

/** The strings that a block must have to be read. */
const BLOCK_FIELDS = new Map<unknown, string[]>([
  ['text', ['text']],
  ['image', ['data', 'mimeType']],
  ['audio', ['data', 'mimeType']],
  ['resource_link', ['uri', 'name']],
]);

function isBlock(block: unknown): boolean {
  const { type, resource } = Object(block);
  if (type === 'resource') {
    return (
      typeof resource?.uri === 'string' && typeof (resource.text ?? resource.blob) === 'string'
    );
  }
  return BLOCK_FIELDS.get(type)?.every((key) => typeof Object(block)[key] === 'string') ?? false;
}

function checkResult(given: unknown): CallToolResult {
  const result = { content: [], ...tidy(Object(given), 'legacy') };
  if (isRecord(given) && Array.isArray(result.content) && result.content.every(isBlock))
    return result;
  throw coded('INVALID_RESULT', 'Its content is not a list of MCP content blocks.');
}

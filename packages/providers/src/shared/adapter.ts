import {
  isRecord,
  type Model,
  type ModelReply,
  type ModelRequest,
  preview,
  type ReadReply,
} from '../../../core/src';

/** Checks what every adapter is given, so that a slip shows before the first request. */
export function checkOptions(
  adapter: string,
  options: { client: unknown; model: unknown },
  method: string,
  ownOptions: string[],
): void {
  const { client, model, ...rest } = Object(options) as Record<string, unknown>;
  const found = method.split('.').reduce((owner, key) => Object(owner)[key], client);
  if (typeof found !== 'function') {
    throw new TypeError(`${adapter}: client must be the vendor's client, which has ${method}().`);
  }
  if (typeof model !== 'string' || model === '') {
    throw new TypeError(`${adapter}: model must be a model's name, but got ${preview(model)}.`);
  }
  if (rest.settings !== undefined && !isRecord(rest.settings)) {
    throw new TypeError(`${adapter}: settings must be an object.`);
  }
  const stray = Object.keys(rest).find((key) => key !== 'settings' && !ownOptions.includes(key));
  if (stray !== undefined) {
    throw new TypeError(
      `${adapter} has no option "${stray}". The vendor's own go in settings: { ${stray}: … }.`,
    );
  }
}

/** Gives every adapter the same handling of aborts and stop strings. */
export function createModel(
  identity: Omit<Model, 'generate'>,
  generate: (request: ModelRequest) => Promise<ModelReply>,
): Model {
  return {
    ...identity,
    async generate(request) {
      const { signal } = request;
      signal.throwIfAborted();
      // Clients leave listeners on the signal that they are given, and a run's signal lives long.
      const controller = new AbortController();
      const abort = () => controller.abort();
      signal.addEventListener('abort', abort);
      try {
        return endAtStop(await generate({ ...request, signal: controller.signal }), request.stop);
      } catch (error) {
        // A stream that is still open would go on being paid for.
        abort();
        // One client ends an aborted stream quietly, and each has its own error for an abort.
        signal.throwIfAborted();
        throw error;
      } finally {
        signal.removeEventListener('abort', abort);
      }
    },
  };
}

/** Not every API or model takes stop strings, and those that do take only a few. */
function endAtStop(reply: ModelReply, stops: readonly string[] = []): ModelReply {
  const { text = '' } = reply;
  const ends = stops.map((stop) => (stop ? text.indexOf(stop) : -1)).filter((end) => end >= 0);
  if (ends.length === 0) return reply;
  const finish = reply.finish === 'length' && !reply.toolCalls?.length ? 'stop' : reply.finish;
  return { ...reply, text: text.slice(0, Math.min(...ends)), finish };
}

/** A reply that failed, or that ended without saying why. Nothing in it is used. */
export class IncompleteReplyError extends Error {
  override readonly name = 'IncompleteReplyError';
  readonly code = 'incomplete_reply';

  constructor(provider: string, reason: ReadReply['reason'], cause?: { message?: string } | null) {
    const how = reason ? `failed (${reason})` : 'ended with no finish reason';
    super(
      `The reply from ${provider} ${how}${cause?.message ? `: ${cause.message}` : '.'}`,
      cause ? { cause } : undefined,
    );
  }
}

export function requireFinish(
  provider: string,
  { finish, reason }: Omit<ReadReply, 'calls'>,
  cause?: { message?: string } | null,
): NonNullable<ModelReply['finish']> {
  if (finish === undefined) throw new IncompleteReplyError(provider, reason, cause);
  return finish;
}

/** The vendors refuse a setting about tools in a request that has none. */
export function withTools<Settings extends object, Tool>(settings: Settings, ours: Tool[]) {
  const {
    tools: theirs,
    tool_choice,
    parallel_tool_calls,
    ...rest
  } = settings as Settings & {
    tools?: Tool[];
    tool_choice?: unknown;
    parallel_tool_calls?: unknown;
  };
  const tools = [...ours, ...(theirs ?? [])];
  return tools.length > 0 ? { ...settings, tools } : rest;
}

/** The user's stop strings after the request's, up to the vendor's limit. */
export function stopStrings(
  request: ModelRequest,
  own: string | string[] | null | undefined,
  most: number,
): string[] | undefined {
  const stops = [...new Set([request.stop ?? [], own ?? []].flat())].slice(0, most);
  return own === null || stops.length === 0 ? undefined : stops;
}

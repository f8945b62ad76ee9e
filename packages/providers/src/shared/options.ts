import { isRecord, type ModelRequest, preview, unknownOptions } from '../../../core/src';

/** The versions of its client that each adapter is tested with. */
export const SUPPORTED = {
  openaiChat: 'openai 5 to 7',
  openaiCompletions: 'openai 5 to 7',
  openaiResponses: 'openai 5 to 7',
  anthropicMessages: '@anthropic-ai/sdk 0.60 to 1',
  geminiModel: '@google/genai 1.6 to 3',
};

/** Checks what every adapter is given, so that a slip shows before the first request. */
export function checkOptions(
  adapter: keyof typeof SUPPORTED,
  options: { client: unknown; model: unknown },
  method: string,
  ownOptions: string[],
): void {
  const { client, model, ...rest } = Object(options) as Record<string, unknown>;
  const found = method.split('.').reduce((owner, key) => Object(owner)[key], client);
  if (typeof found !== 'function') {
    throw new TypeError(
      `${adapter}: client must be the vendor's client, which has ${method}(). ` +
        `It supports ${SUPPORTED[adapter]}.`,
    );
  }
  if (typeof model !== 'string' || model === '') {
    throw new TypeError(`${adapter}: model must be a model's name, but got ${preview(model)}.`);
  }
  if (rest.settings !== undefined && !isRecord(rest.settings)) {
    throw new TypeError(`${adapter}: settings must be an object.`);
  }
  const [stray] = unknownOptions(rest, ['settings', ...ownOptions]);
  if (stray !== undefined) {
    throw new TypeError(
      `${adapter} has no option "${stray}". The vendor's own go in settings: { ${stray}: … }.`,
    );
  }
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

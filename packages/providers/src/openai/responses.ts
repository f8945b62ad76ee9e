import type {
  ResponseCreateParamsNonStreaming as Params,
  Response,
  ResponseOutputItem,
  ResponseStreamEvent,
} from 'openai/resources/responses/responses';
import { type Model } from '../../../core/src';
import { createModel } from '../shared/adapter';
import { type Endpoint, send } from '../shared/client';
import { IncompleteReplyError, requireFinish } from '../shared/finish';
import { RESPONSES } from '../shared/formats';
import { OpaqueData } from '../shared/opaque';
import { checkOptions, withTools } from '../shared/options';
import { toolboxes } from '../shared/toolbox';
import { keepItems, type KeptItem, toInput } from './responses-input';
import { chooseServer, QUIRKS } from './servers';
import { chooseTools } from './tool-choice';

export interface OpenAIResponsesOptions {
  /** An `OpenAI` client. Its key, address, retries and time-out apply. */
  client: { baseURL?: string; responses: Endpoint };
  model: string;
  /** Has the server hold the model to each schema that allows it. */
  strict?: boolean;
  /** Sent with every request. `store` is false unless it is set here. */
  settings?: Omit<Params, 'model' | 'input' | 'stream'>;
}

const PROVIDER = 'openai';

/** A model on OpenAI's Responses API. */
export function openaiResponses(options: OpenAIResponsesOptions): Model {
  checkOptions('openaiResponses', options, 'responses.create', ['strict']);
  const { client, model, strict = false, settings = {} } = options;
  const origin = { api: 'responses', model, baseURL: client.baseURL };
  const opaque = new OpaqueData<KeptItem[]>(PROVIDER, origin);
  const toolboxOf = toolboxes(RESPONSES, strict);
  const { choices } = QUIRKS[chooseServer(undefined, client.baseURL)];
  const store = settings.store ?? false;

  return createModel({ provider: PROVIDER, modelId: model }, async (request) => {
    const { onText, signal } = request;
    const toolbox = toolboxOf(request.tools);
    const { tools, choice } = chooseTools(RESPONSES, toolbox.wire, request.toolChoice, choices);
    const tool_choice = typeof choice === 'object' ? { type: 'function', ...choice } : choice;
    const body = {
      ...withTools({ ...settings, ...(tool_choice && { tool_choice }) }, tools),
      model,
      store,
      input: toInput(request.messages, opaque),
      stream: onText && true,
    };
    const response = onText
      ? await collect(await send(client.responses, body, signal), onText)
      : await send<Response>(client.responses, body, signal);

    const read = RESPONSES.readReply(response);
    const finish = requireFinish(PROVIDER, read, response.error);
    const parts = response.output.flatMap((item) => (item.type === 'message' ? item.content : []));
    const text = parts.map((part) => (part.type === 'refusal' ? part.refusal : part.text)).join('');
    const kept = finish === 'stop' ? keepItems(response.output, store) : undefined;
    const { usage } = response;
    return {
      text,
      toolCalls: read.calls.map(toolbox.restore),
      finish: parts.some((part) => part.type === 'refusal') ? 'refused' : finish,
      usage: usage
        ? {
            inputTokens: usage.input_tokens,
            outputTokens: usage.output_tokens,
            cachedInputTokens: usage.input_tokens_details?.cached_tokens ?? 0,
          }
        : undefined,
      providerData: kept && opaque.seal(kept, text, read.calls.length),
    };
  });
}

async function collect(
  events: AsyncIterable<ResponseStreamEvent>,
  onText: (delta: string) => void,
): Promise<Response> {
  const done: ResponseOutputItem[] = [];
  let last: Response | undefined;
  for await (const event of events) {
    switch (event.type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        onText(event.delta);
        break;
      case 'response.output_item.done':
        done.push(event.item);
        break;
      case 'response.completed':
      case 'response.incomplete':
      case 'response.failed':
        last = event.response;
        break;
      case 'error':
        throw new IncompleteReplyError(PROVIDER, event.code ?? 'error', event);
    }
  }
  if (last === undefined) throw new IncompleteReplyError(PROVIDER, null);
  // Only an item's done event is sure to hold its encrypted reasoning.
  return done.length >= (last.output?.length ?? 0) ? { ...last, output: done } : last;
}

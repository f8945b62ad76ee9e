import type {
  ResponseCreateParamsNonStreaming as Params,
  Response,
} from 'openai/resources/responses/responses';
import type { Model, ModelReply } from '../../../core/src';
import { isPdf } from '../../../kit/src';
import { type Attempt, createModel } from '../shared/adapter';
import { type Endpoint, send } from '../shared/client';
import { requireFinish } from '../shared/finish';
import { RESPONSES } from '../shared/formats';
import { OpaqueData } from '../shared/opaque';
import { checkOptions, withTools } from '../shared/options';
import { toolboxes } from '../shared/toolbox';
import { imageFilter } from './images';
import { keepItems, type KeptItem, toInput } from './responses-input';
import { collectResponse, isRefusal, queriesOf, sourcesOf, textOfOutput } from './responses-output';
import { type ChatServer, chooseServer, QUIRKS } from './servers';
import { chooseTools } from './tool-choice';
import { responseUsage } from './usage';

/** What `openaiResponses` takes. The vendor's own request fields go in `settings`. */
export interface OpenAIResponsesOptions {
  /** An `OpenAI` client. Its key, address, retries and time-out apply. */
  client: { baseURL?: string; responses: Endpoint };
  model: string;
  /** Has the server hold the model to each schema that allows it. */
  strict?: boolean;
  /** Whose rules to follow. By default it is guessed from the client's address. */
  server?: ChatServer;
  /**
   * Sent with every request. `store` is false unless it is set here. `background: true` works only
   * in a streamed run, and an abort does not cancel it.
   */
  settings?: Omit<Params, 'model' | 'input' | 'stream'>;
}

const PROVIDER = 'openai';

const NO_BACKGROUND =
  'openaiResponses does not poll for a queued response. Remove background from its settings, or ' +
  'stream the run.';

/**
 * A model on OpenAI's Responses API. The model's commentary is the text only of a reply that has no
 * answer.
 */
export function openaiResponses(options: OpenAIResponsesOptions): Model {
  checkOptions('openaiResponses', options, 'responses.create', ['strict', 'server']);
  const { client, model, strict = false, settings = {} } = options;
  const origin = { api: 'responses', model, baseURL: client.baseURL };
  const opaque = new OpaqueData<KeptItem[]>(PROVIDER, origin);
  const toolboxOf = toolboxes(RESPONSES, strict);
  const quirks = QUIRKS[chooseServer(options.server, client.baseURL)];
  const readableMessages = imageFilter(model, quirks);
  const store = settings.store ?? false;

  async function generate(request: Attempt): Promise<ModelReply> {
    const { onText, onSearch, signal, toolChoice } = request;
    if (settings.background && !onText) throw new TypeError(NO_BACKGROUND);
    const toolbox = toolboxOf(request.tools);
    const { tools, choice } = chooseTools(RESPONSES, toolbox.wire, toolChoice, quirks.choices);
    const tool_choice = typeof choice === 'object' ? { type: 'function', ...choice } : choice;
    const body = {
      ...withTools({ ...settings, ...(tool_choice && { tool_choice }) }, tools),
      model,
      store,
      input: toInput(readableMessages(request), quirks, opaque),
      stream: onText && true,
    };
    const response = onText
      ? await collectResponse(PROVIDER, await send(client.responses, body, signal), request)
      : await send<Response>(client.responses, body, signal);

    const usage = responseUsage(response?.usage);
    request.noteUsage(usage);
    const read = RESPONSES.readReply(response);
    const cause = response.status === 'queued' ? { message: NO_BACKGROUND } : response.error;
    const finish = requireFinish(PROVIDER, read, cause);
    const { output } = response;
    if (!onText) for (const query of output.flatMap(queriesOf)) onSearch?.(query);
    const text = textOfOutput(output);
    const kept = finish === 'stop' ? keepItems(output, store) : undefined;
    return {
      text,
      toolCalls: read.calls.map(toolbox.restore),
      finish: isRefusal(output) ? 'refused' : finish,
      usage,
      sources: sourcesOf(output),
      providerData: kept && opaque.seal(kept, text, read.calls.length),
    };
  }

  const identity = { provider: PROVIDER, modelId: model };
  return createModel(identity, generate, (file) => quirks.pdf === 'file' && isPdf(file));
}

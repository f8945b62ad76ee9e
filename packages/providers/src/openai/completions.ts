import type {
  Completion,
  CompletionCreateParamsNonStreaming as Params,
} from 'openai/resources/completions';
import { type Model, type ModelRequest, wellFormed } from '../../../core/src';
import { imagesOf, textOf } from '../../../kit/src';
import { createModel } from '../shared/adapter';
import { type Endpoint, send } from '../shared/client';
import { requireFinish } from '../shared/finish';
import { CHAT } from '../shared/formats';
import { checkOptions, stopStrings } from '../shared/options';
import { chooseServer, QUIRKS } from './servers';
import { completionUsage } from './usage';

/** What `openaiCompletions` takes. The vendor's own request fields go in `settings`. */
export interface OpenAICompletionsOptions {
  /** An `OpenAI` client. Its key, address, retries and time-out apply. */
  client: { baseURL?: string; completions: Endpoint };
  model: string;
  /**
   * Sent with every request. A compatible server's own fields are allowed too. `max_tokens` is
   * 1,024 by default.
   */
  settings?: Omit<Params, 'model' | 'prompt' | 'stream'> & Record<string, unknown>;
}

/** The API's own default is 16, which would cut off nearly every call. */
const DEFAULT_MAX_TOKENS = 1024;

/** A model that continues one text prompt, for `DeskLLM`. */
export function openaiCompletions(options: OpenAICompletionsOptions): Model {
  checkOptions('openaiCompletions', options, 'completions.create', []);
  const { client, model, settings = {} } = options;
  const server = chooseServer(undefined, client.baseURL);
  const { provider = server, refuses = [] } = QUIRKS[server];

  return createModel({ provider, modelId: model }, async (request) => {
    const { onText, signal } = request;
    const asksUsage = onText && !refuses.includes('stream_options');
    const body = {
      max_tokens: DEFAULT_MAX_TOKENS,
      ...settings,
      model,
      prompt: promptOf(request),
      stop: refuses.includes('stop') ? settings.stop : stopStrings(request, settings.stop, 4),
      stream: onText && true,
      stream_options: asksUsage ? { include_usage: true, ...settings.stream_options } : undefined,
    };
    const pieces = onText
      ? await send<AsyncIterable<Completion>>(client.completions, body, signal)
      : [await send<Completion>(client.completions, body, signal)];

    let text = '';
    let finish_reason: string | null = null;
    let usage: Completion['usage'];
    for await (const piece of pieces) {
      const choice = piece.choices?.find(({ index }) => !index);
      text += choice?.text ?? '';
      if (choice?.text) onText?.(choice.text);
      finish_reason = choice?.finish_reason ?? finish_reason;
      usage = piece.usage ?? usage;
      request.noteUsage(completionUsage(usage));
    }
    const read = CHAT.readReply({ choices: [{ finish_reason, message: {} }] });
    return { text, finish: requireFinish(provider, read), usage: completionUsage(usage) };
  });
}

function promptOf({ messages, tools }: ModelRequest): string {
  if (tools.length > 0 || messages.some(({ role }) => role === 'assistant' || role === 'tool')) {
    throw new TypeError(
      'openaiCompletions takes one text prompt, with no tools or turns. Use it with DeskLLM, ' +
        'or use openaiChat with ChatLLM.',
    );
  }
  const texts = messages.flatMap(({ content }) => [
    // The notes come first, as the model goes on from where the prompt ends.
    ...imagesOf(content).map(() => '[An image was left out, as this model reads only text.]'),
    textOf(content),
  ]);
  return wellFormed(texts.join('\n\n'));
}

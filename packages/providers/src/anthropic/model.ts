import type { MessageCreateParamsNonStreaming as Params } from '@anthropic-ai/sdk/resources/messages';
import { type Model, preview, type Usage } from '../../../core/src';
import { isPdf } from '../../../kit/src';
import { createModel } from '../shared/adapter';
import { type Endpoint, send } from '../shared/client';
import { IncompleteReplyError, requireFinish } from '../shared/finish';
import { ANTHROPIC } from '../shared/formats';
import { OpaqueData } from '../shared/opaque';
import { checkOptions, stopStrings, withTools } from '../shared/options';
import { toDialogue } from '../shared/system-text';
import { toolboxes } from '../shared/toolbox';
import { textPart, toTurns } from '../shared/turns';
import { hasOwnMarks, markCache } from './cache';
import { keepBlocks, type KeptReply, writeHistory } from './history';
import { collectMessage, type Reply } from './stream';

export interface AnthropicMessagesOptions {
  /** An `Anthropic` client. Its key, address, retries and time-out apply. */
  client: { baseURL?: string; messages: Endpoint };
  model: string;
  /** Has the server hold the model to each schema that allows it. */
  strict?: boolean;
  /** How long the prompt stays cached: five minutes, unless `settings` holds marks. `false` sets none. */
  cache?: '5m' | '1h' | false;
  /** Sent with every request. `max_tokens` is 8,192 plus any thinking budget, unless set here. */
  settings?: Partial<Omit<Params, 'model' | 'messages' | 'stream'>>;
}

const PROVIDER = 'anthropic';

/** Also the most that the client lets every model be asked for without streaming. */
const DEFAULT_MAX_TOKENS = 8192;

/** How often a reply that the server paused, while it ran its own tools, is sent back to go on. */
const MAX_PAUSES = 10;

/** A model on Anthropic's Messages API. */
export function anthropicMessages(options: AnthropicMessagesOptions): Model {
  checkOptions('anthropicMessages', options, 'messages.create', ['strict', 'cache']);
  const { client, model, strict = false, settings = {} } = options;
  const { cache = hasOwnMarks(settings) ? false : '5m' } = options;
  if (![false, '5m', '1h'].includes(cache)) {
    throw new TypeError(
      `anthropicMessages: cache must be "5m", "1h" or false, but got ${preview(cache)}.`,
    );
  }
  // Thinking counts against `max_tokens`, and a budget that reaches it is refused.
  const budget = settings.thinking?.type === 'enabled' ? settings.thinking.budget_tokens : 0;
  const { system: ownSystem = [], max_tokens = DEFAULT_MAX_TOKENS + budget, ...passed } = settings;
  const origin = { api: 'messages', model, baseURL: client.baseURL };
  const opaque = new OpaqueData<KeptReply>(PROVIDER, origin);
  const toolboxOf = toolboxes(ANTHROPIC, strict);
  const identity = { provider: PROVIDER, modelId: model, preferredLayout: 'append-only' as const };

  return createModel(
    identity,
    async (request) => {
      const { onText, signal } = request;
      const toolbox = toolboxOf(request.tools);
      const dialogue = toDialogue(toTurns(ANTHROPIC, request.messages));
      const system = [ownSystem, dialogue.system]
        .flat()
        .flatMap((one) => (typeof one !== 'string' ? [one] : one ? [textPart(one)] : []));
      const head = { tools: toolbox.wire, system };
      const { messages, prefix } = writeHistory(dialogue.turns, [head, settings.tools], opaque);
      const prompt = cache ? markCache({ ...head, messages }, cache) : { ...head, messages };
      const stops = stopStrings(request, settings.stop_sequences, Infinity)?.filter((s) =>
        s.trim(),
      );
      const stream = onText !== undefined || max_tokens > DEFAULT_MAX_TOKENS;

      const ask = async (begun: Reply['content']): Promise<Reply> => {
        const body = {
          ...withTools(passed, prompt.tools),
          model,
          max_tokens,
          system: system.length > 0 ? prompt.system : undefined,
          messages: [
            ...prompt.messages,
            ...(begun.length > 0 ? [{ role: 'assistant', content: begun }] : []),
          ],
          stop_sequences: stops?.length ? stops : undefined,
          stream: stream || undefined,
        };
        return stream
          ? collectMessage(await send(client.messages, body, signal), onText)
          : send<Reply>(client.messages, body, signal);
      };

      const { content, stop_reason, usage } = await untilDone(ask);
      const read = ANTHROPIC.readReply({ content, stop_reason });
      const finish = requireFinish(PROVIDER, read);
      const text = content.map((block) => (block.type === 'text' ? block.text : '')).join('');
      const blocks = finish === 'stop' ? keepBlocks(content) : undefined;
      return {
        text,
        toolCalls: read.calls.map(toolbox.restore),
        finish,
        usage,
        providerData: blocks && opaque.seal({ prefix, blocks }, text, read.calls.length),
      };
    },
    isPdf,
  );
}

async function untilDone(ask: (begun: Reply['content']) => Promise<Reply>) {
  const content: Reply['content'] = [];
  const usage: Required<Usage> = { inputTokens: 0, outputTokens: 0, cachedInputTokens: 0 };
  for (let pauses = 0; pauses <= MAX_PAUSES; pauses++) {
    const reply = await ask(content);
    const { input_tokens, output_tokens, cache_read_input_tokens, cache_creation_input_tokens } =
      reply.usage ?? {};
    content.push(...reply.content);
    // Anthropic's `input_tokens` leaves out what was read from the cache or written to it.
    usage.inputTokens +=
      (input_tokens ?? 0) + (cache_read_input_tokens ?? 0) + (cache_creation_input_tokens ?? 0);
    usage.cachedInputTokens += cache_read_input_tokens ?? 0;
    usage.outputTokens += output_tokens ?? 0;
    if (reply.stop_reason !== 'pause_turn')
      return { content, stop_reason: reply.stop_reason, usage };
  }
  throw new IncompleteReplyError(PROVIDER, `still paused after ${MAX_PAUSES} tries`);
}

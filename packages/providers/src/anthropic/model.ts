import type { MessageCreateParamsNonStreaming as Params } from '@anthropic-ai/sdk/resources/messages';
import { type Model, type ModelReply, preview } from '../../../core/src';
import { isPdf } from '../../../kit/src';
import { type Attempt, createModel } from '../shared/adapter';
import { isForced } from '../shared/choice';
import { type Endpoint, send } from '../shared/client';
import { requireFinish } from '../shared/finish';
import { ANTHROPIC } from '../shared/formats';
import { OpaqueData } from '../shared/opaque';
import { checkOptions, stopStrings, withTools } from '../shared/options';
import { isRefusal } from '../shared/refusal';
import { toDialogue } from '../shared/system-text';
import { toolboxes } from '../shared/toolbox';
import { textPart, toTurns } from '../shared/turns';
import { hasOwnMarks, markCache } from './cache';
import { chooseTools } from './choice';
import { generationOf } from './generations';
import { writeHistory } from './history';
import { keepBlocks, type KeptReply } from './kept';
import { sourcesOf } from './search';
import { announce, collectMessage, type OnCounts, type Reply } from './stream';
import { type Begun, untilDone } from './turn';

/** What `anthropicMessages` takes. The vendor's own request fields go in `settings`. */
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

/**
 * A model on Anthropic's Messages API.
 *
 * Anthropic ties each thinking block to everything before it. This model therefore prefers the
 * `append-only` layout, which keeps the blocks and the prompt cache valid through a run. If the
 * tools, the system text or an earlier message do change, the blocks after the change are left out,
 * and the request succeeds without them.
 */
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

  const generation = generationOf(model);
  // With a budget, earlier models stop thinking in a turn whose first thoughts are missing.
  const bindsThinking = !(budget > 0 && generation === 'earlier');
  let canForce = budget === 0 && generation !== 'later';

  async function generate(request: Attempt, hasLostContainer = false): Promise<ModelReply> {
    const { onText, onSearch, signal, toolChoice } = request;
    const toolbox = toolboxOf(request.tools);
    const forces = canForce && isForced(toolChoice);
    const { tools, choice, note } = chooseTools(
      toolbox.wire,
      toolChoice,
      passed.tool_choice,
      forces,
    );
    const dialogue = toDialogue(toTurns(ANTHROPIC, request.messages));
    const system = [ownSystem, dialogue.system]
      .flat()
      .flatMap((one) => (typeof one !== 'string' ? [one] : one ? [textPart(one)] : []));
    const head = [{ tools, system }, settings.tools];
    const history = writeHistory(dialogue.turns, {
      head,
      opaque,
      note,
      bindsThinking,
      hasLostContainer,
    });
    const plain = { tools, system, messages: history.messages };
    const prompt = cache ? markCache(plain, cache) : plain;
    const stops = stopStrings(request, settings.stop_sequences, Infinity)?.filter((s) => s.trim());
    const stream = onText !== undefined || max_tokens > DEFAULT_MAX_TOKENS;

    let hasBegun = false;
    const ask = async ({ content, container }: Begun, onCounts: OnCounts): Promise<Reply> => {
      const body = {
        ...withTools({ ...passed, tool_choice: choice }, prompt.tools),
        model,
        max_tokens,
        container: withContainer(passed.container, container ?? history.container),
        system: system.length > 0 ? prompt.system : undefined,
        messages: [
          ...prompt.messages,
          ...(content.length > 0 ? [{ role: 'assistant', content }] : []),
        ],
        stop_sequences: stops?.length ? stops : undefined,
        stream: stream || undefined,
      };
      const answer = await send<never>(client.messages, body, signal);
      hasBegun = true;
      if (stream) return collectMessage(answer, request, onCounts);
      for (const block of (answer as Reply).content) announce(block, { onSearch });
      return answer;
    };

    let reply;
    try {
      reply = await untilDone(ask, request.noteUsage);
    } catch (error) {
      // Neither can be known beforehand, and each would fail every later request too.
      if (!hasBegun && forces && isRefusal(error, /tool_choice/)) {
        canForce = false;
        return generate(request, hasLostContainer);
      }
      if (hasBegun || !history.container || !isRefusal(error, /container/i)) throw error;
      return generate(request, true);
    }

    const { content, stop_reason, usage } = reply;
    const read = ANTHROPIC.readReply({ content, stop_reason });
    const finish = requireFinish(PROVIDER, read);
    const text = content.map((block) => (block.type === 'text' ? block.text : '')).join('');
    const blocks = finish === 'stop' ? keepBlocks(content) : undefined;
    const container = reply.container ?? (hasLostContainer ? null : undefined);
    const kept: KeptReply = { prefix: history.prefix };
    if (blocks) Object.assign(kept, { blocks }, note && { note });
    if (container !== undefined) kept.container = container;
    const isKept = blocks !== undefined || container !== undefined;
    return {
      text,
      toolCalls: read.calls.map(toolbox.restore),
      finish,
      usage,
      sources: sourcesOf(content),
      providerData: isKept ? opaque.seal(kept, text, read.calls.length) : undefined,
    };
  }

  return createModel(identity, generate, isPdf);
}

/** The user's own container stands. One that only lists skills gains the conversation's id. */
function withContainer(own: Params['container'], id: string | null | undefined) {
  if (!id || typeof own === 'string' || own?.id) return own;
  return own ? { ...own, id } : id;
}

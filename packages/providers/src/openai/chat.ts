import type { ChatCompletionCreateParamsNonStreaming as Params } from 'openai/resources/chat/completions';
import type { Model, ModelReply, ModelRequest, ToolSchema } from '../../../core/src';
import { isPdf } from '../../../kit/src';
import { type Attempt, createModel } from '../shared/adapter';
import { type Endpoint, send } from '../shared/client';
import { blamesCall, IncompleteReplyError, requireFinish } from '../shared/finish';
import { CHAT } from '../shared/formats';
import { OpaqueData } from '../shared/opaque';
import { checkOptions, stopStrings, withTools } from '../shared/options';
import { type Toolbox, toolboxes } from '../shared/toolbox';
import { type ChatExtras, extrasOf } from './chat-extras';
import { toChatMessages } from './chat-messages';
import { asEnded, type ChatReply, contentOf, refusedCall, sourcesOf } from './chat-reply';
import { type ChatChunk, collectChat } from './chat-stream';
import { imageFilter } from './images';
import { type ChatServer, chooseServer, type Quirks, QUIRKS, sealName } from './servers';
import { chooseTools } from './tool-choice';
import { completionUsage } from './usage';

type ChatToolbox = Toolbox<'openai-chat'>;

/** What `openaiChat` takes. The vendor's own request fields go in `settings`. */
export interface OpenAIChatOptions {
  /** An `OpenAI` client. Its key, address, retries and time-out apply. */
  client: { baseURL?: string; chat: { completions: Endpoint } };
  model: string;
  /** Has the server hold the model to each schema that allows it. */
  strict?: boolean;
  /** Whose rules to follow. By default it is guessed from the client's address. */
  server?: ChatServer;
  /**
   * Sent with every request. A compatible server's own fields are allowed too. `reasoning_effort`
   * is `'none'` by default for GPT-5.6, which refuses tools here otherwise. `stop: null` keeps stop
   * strings from a model that refuses them.
   */
  settings?: Omit<Params, 'model' | 'messages' | 'stream'> & Record<string, unknown>;
}

/** These refuse function tools on this API unless reasoning is turned off by name. */
const REASONS_ONLY_WITHOUT_TOOLS = /^gpt-5\.([6-9]|\d\d)/;

/** A model on the Chat Completions API: OpenAI's, or that of a compatible server. */
export function openaiChat(options: OpenAIChatOptions): Model {
  checkOptions('openaiChat', options, 'chat.completions.create', ['strict', 'server']);
  const { client, model, strict = false, settings = {} } = options;
  const server = chooseServer(options.server, client.baseURL);
  const quirks = QUIRKS[server];
  const origin = { api: 'chat', model, baseURL: client.baseURL };
  const opaque = new OpaqueData<ChatExtras>(sealName(server), origin);
  const toolboxOf = toolboxes(CHAT, strict, (tools) => toChatTools(tools, strict, quirks));
  const readableMessages = imageFilter(model, quirks);

  function write(request: ModelRequest, toolbox: ChatToolbox) {
    const { onText } = request;
    const { tools, choice } = chooseTools(CHAT, toolbox.wire, request.toolChoice, quirks.choices);
    const tool_choice =
      typeof choice === 'object' ? { type: 'function', function: choice } : choice;
    const mustNotReason = tools.length > 0 && REASONS_ONLY_WITHOUT_TOOLS.test(model);
    const { stream_options, ...passed } = settings;
    const asksUsage = onText && !quirks.refuses?.includes('stream_options');
    return {
      ...(mustNotReason && { reasoning_effort: 'none' }),
      ...withTools({ ...passed, ...(tool_choice && { tool_choice }) }, tools),
      model,
      messages: toChatMessages(readableMessages(request), quirks, opaque),
      stop: quirks.refuses?.includes('stop')
        ? settings.stop
        : stopStrings(request, settings.stop, 4),
      stream: onText && true,
      stream_options: asksUsage ? { include_usage: true, ...stream_options } : undefined,
    };
  }

  async function ask(request: Attempt, toolbox: ChatToolbox): Promise<ChatReply> {
    const { onText, signal } = request;
    const sent = await send(client.chat.completions, write(request, toolbox), signal);
    if (!onText) {
      request.noteUsage(completionUsage((sent as ChatReply | undefined)?.usage));
      return asEnded(sent as ChatReply);
    }
    const offered = toolbox.wire.map((tool) => tool.function.name);
    return collectChat(sent as AsyncIterable<ChatChunk>, offered, request);
  }

  function read(reply: ChatReply, toolbox: ChatToolbox): ModelReply {
    // A gateway that has already answered 200 can report a failure only in the body.
    const [choice] = reply?.choices ?? [];
    const failure = reply?.error ?? choice?.error;
    const reason = choice?.native_finish_reason ?? choice?.finish_reason;
    if (choice?.finish_reason !== 'tool_calls' && blamesCall(reason)) {
      throw new IncompleteReplyError(server, reason, failure);
    }
    if (failure) throw new IncompleteReplyError(server, 'error', failure);
    const { calls, ...ending } = CHAT.readReply(reply);
    const finish = requireFinish(server, ending);
    const message = choice?.message ?? {};
    const [text, extras] = [contentOf(message) || message.refusal || '', extrasOf(message)];
    return {
      text,
      toolCalls: calls.map(toolbox.restore),
      finish,
      usage: completionUsage(reply.usage),
      sources: sourcesOf(reply),
      providerData: extras && opaque.seal(extras, text, calls.length),
    };
  }

  async function generate(request: Attempt): Promise<ModelReply> {
    const toolbox = toolboxOf(request.tools);
    try {
      return read(await ask(request, toolbox), toolbox);
    } catch (error) {
      const call = refusedCall(error);
      if (!call) throw error;
      request.onTextReset?.();
      return { text: '', toolCalls: [toolbox.restore(call)], finish: 'stop' };
    }
  }

  const identity = { provider: quirks.provider ?? server, modelId: model };
  return createModel(identity, generate, (file) => quirks.pdf !== undefined && isPdf(file));
}

function toChatTools(tools: readonly ToolSchema[], strict: boolean, quirks: Quirks) {
  const form = { inline: quirks.losesReferences, grammar: quirks.usesGrammar };
  const wire = CHAT.writeTools(tools, { ...form, strict });
  const isMixed = strict && wire.some((tool) => !tool.function.strict);
  return isMixed && quirks.isStrictAsAWhole ? CHAT.writeTools(tools, form) : wire;
}

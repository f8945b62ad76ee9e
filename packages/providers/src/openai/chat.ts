import type { ChatCompletionCreateParamsNonStreaming as Params } from 'openai/resources/chat/completions';
import { type Model, type ToolSchema } from '../../../core/src';
import { createModel } from '../shared/adapter';
import { type Endpoint, send } from '../shared/client';
import { requireFinish } from '../shared/finish';
import { CHAT } from '../shared/formats';
import { OpaqueData } from '../shared/opaque';
import { checkOptions, stopStrings, withTools } from '../shared/options';
import { toolboxes } from '../shared/toolbox';
import { type ChatExtras, toChatMessages } from './chat-messages';
import {
  type ChatChunk,
  type ChatReply,
  type ChatReplyMessage,
  collectChat,
  contentOf,
} from './chat-stream';
import { type ChatServer, chooseServer, type Quirks, QUIRKS } from './servers';
import { chooseTools } from './tool-choice';
import { completionUsage } from './usage';

export interface OpenAIChatOptions {
  /** An `OpenAI` client. Its key, address, retries and time-out apply. */
  client: { baseURL?: string; chat: { completions: Endpoint } };
  model: string;
  /** Has the server hold the model to each schema that allows it. */
  strict?: boolean;
  /** Whose rules to follow. By default it is guessed from the client's address. */
  server?: ChatServer;
  /** Sent with every request. A compatible server's own fields are allowed too. */
  settings?: Omit<Params, 'model' | 'messages' | 'stream'> & Record<string, unknown>;
}

/** These refuse function tools on this API unless reasoning is turned off by name. */
const REASONS_ONLY_WITHOUT_TOOLS = /^gpt-5\.([6-9]|\d\d)/;

/** A model on the Chat Completions API: OpenAI, or Ollama, vLLM, llama.cpp or DeepSeek. */
export function openaiChat(options: OpenAIChatOptions): Model {
  checkOptions('openaiChat', options, 'chat.completions.create', ['strict', 'server']);
  const { client, model, strict = false, settings = {} } = options;
  const server = chooseServer(options.server, client.baseURL);
  const quirks = QUIRKS[server];
  const opaque = new OpaqueData<ChatExtras>(server, {
    api: 'chat',
    model,
    baseURL: client.baseURL,
  });
  const toolboxOf = toolboxes(CHAT, strict, (tools) => toChatTools(tools, strict, quirks));

  return createModel({ provider: server, modelId: model }, async (request) => {
    const { onText, signal } = request;
    const toolbox = toolboxOf(request.tools);
    const { tools, choice } = chooseTools(CHAT, toolbox.wire, request.toolChoice, quirks.choices);
    const tool_choice =
      typeof choice === 'object' ? { type: 'function', function: choice } : choice;
    const mustNotReason = tools.length > 0 && REASONS_ONLY_WITHOUT_TOOLS.test(model);
    const { stream_options, ...passed } = settings;
    const body = {
      ...(mustNotReason && { reasoning_effort: 'none' }),
      ...withTools({ ...passed, ...(tool_choice && { tool_choice }) }, tools),
      model,
      messages: toChatMessages(request.messages, quirks, opaque),
      stop: stopStrings(request, settings.stop, 4),
      stream: onText && true,
      stream_options: onText && { include_usage: true, ...stream_options },
    };
    const reply = onText
      ? await collectChat(
          await send<AsyncIterable<ChatChunk>>(client.chat.completions, body, signal),
          onText,
        )
      : await send<ChatReply>(client.chat.completions, body, signal);

    const read = CHAT.readReply(reply);
    const finish = requireFinish(server, read);
    const message = reply.choices[0]?.message ?? {};
    const [text, extras] = [contentOf(message) || message.refusal || '', extrasOf(message)];
    return {
      text,
      toolCalls: read.calls.map(toolbox.restore),
      finish,
      usage: completionUsage(reply.usage),
      providerData: extras && opaque.seal(extras, text, read.calls.length),
    };
  });
}

function toChatTools(tools: readonly ToolSchema[], strict: boolean, quirks: Quirks) {
  const form = { inline: quirks.losesReferences, grammar: quirks.usesGrammar };
  const wire = CHAT.writeTools(tools, { ...form, strict });
  const isMixed = strict && wire.some((tool) => !tool.function.strict);
  return isMixed && quirks.isStrictAsAWhole ? CHAT.writeTools(tools, form) : wire;
}

function extrasOf(message: ChatReplyMessage): ChatExtras | undefined {
  const { reasoning_content, reasoning, tool_calls } = message;
  const extra_content = (tool_calls ?? []).map((call) => call.extra_content ?? null);
  const extras = {
    ...(typeof reasoning_content === 'string' && { reasoning_content }),
    ...(reasoning && { reasoning }),
    ...(extra_content.some(Boolean) && { extra_content }),
  };
  return Object.keys(extras).length > 0 ? extras : undefined;
}

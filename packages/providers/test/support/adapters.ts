import { Anthropic } from '@anthropic-ai/sdk';
import { GoogleGenAI } from '@google/genai';
import { OpenAI } from 'openai';
import { anthropicMessages } from 'toolwright/anthropic';
import { geminiModel } from 'toolwright/gemini';
import { openaiChat, openaiCompletions, openaiResponses } from 'toolwright/openai';
import { anthropicApi } from './anthropic-api';
import { chatApi, completionsApi, deepseekApi, localApi } from './chat-api';
import { PROVIDER_VARIABLES } from './environment';
import { geminiApi } from './gemini-api';
import { responsesApi } from './responses-api';
import { startServer } from './server';

// The clients read these, and a developer's own must never send a test elsewhere.
for (const name of Object.keys(process.env)) {
  if (PROVIDER_VARIABLES.test(name)) delete process.env[name];
}

// Gemini's client looks for Node's dispatcher on `globalThis`, where Jest's sandbox has none.
const plainFetch = (url, init) => fetch(url, { ...init, dispatcher: undefined });

export const clients = {
  openai: (baseURL, retries = 0) => new OpenAI({ apiKey: 'test', baseURL, maxRetries: retries }),
  anthropic: (baseURL, retries = 0) =>
    new Anthropic({ apiKey: 'test', baseURL, maxRetries: retries }),
  gemini: (baseUrl, retries = 0) => {
    const retryOptions = retries ? { attempts: retries + 1, initialDelay: 0.001 } : undefined;
    return new GoogleGenAI({
      apiKey: 'test',
      httpOptions: { baseUrl, retryOptions, fetch: plainFetch },
    });
  },
  vertex: (baseUrl) =>
    new GoogleGenAI({
      vertexai: true,
      apiKey: 'test',
      httpOptions: { baseUrl, fetch: plainFetch },
    }),
};

function adapter(name, api, create, connect, defaults = {}) {
  const modelAt = (url, { retries, ...options } = {}) =>
    create({ client: connect(url, retries), model: 'test-model', ...defaults, ...options });
  return { name, api, modelAt };
}

export const chat = adapter('openaiChat', chatApi, openaiChat, clients.openai);
export const deepseek = adapter('openaiChat on DeepSeek', deepseekApi, openaiChat, clients.openai, {
  server: 'deepseek',
});
export const local = adapter('openaiChat on a local server', localApi, openaiChat, clients.openai, {
  server: 'ollama',
});
export const responses = adapter('openaiResponses', responsesApi, openaiResponses, clients.openai);
export const anthropic = adapter(
  'anthropicMessages',
  anthropicApi,
  anthropicMessages,
  clients.anthropic,
);
export const gemini = adapter('geminiModel', geminiApi, geminiModel, clients.gemini);
export const completions = adapter(
  'openaiCompletions',
  completionsApi,
  openaiCompletions,
  clients.openai,
);

export const CHAT_ADAPTERS = [chat, deepseek, local, responses, anthropic, gemini];
export const THINKING_ADAPTERS = CHAT_ADAPTERS.filter((one) => one !== chat);

const running = [];
afterEach(() => Promise.all(running.splice(0).map((server) => server.close())));

/** A model whose real client talks to a server that plays `steps`. The server ends with the test. */
export async function connect({ api, modelAt }, steps = [], options = {}) {
  const server = await startServer(api, steps);
  running.push(server);
  const model = modelAt(server.url, options);
  const ask = (messages, request = {}) =>
    model.generate({ messages, tools: [], signal: new AbortController().signal, ...request });
  return { ...server, model, ask, sent: () => JSON.stringify(server.requests.at(-1)) };
}

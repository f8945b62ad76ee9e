import type { Model } from 'toolwright/agent';
import { anthropicMessages } from 'toolwright/anthropic';
import { geminiModel } from 'toolwright/gemini';
import { openaiChat, openaiResponses } from 'toolwright/openai';
import { localModel } from './local-model';

type Environment = Record<string, string | undefined>;

// Each client is loaded only if it is chosen, so the others need not be installed.
const openai = (apiKey: string, baseURL?: string) =>
  new (require('openai') as typeof import('openai')).OpenAI({ apiKey, baseURL });

/** `OLLAMA_HOST` is often a bare host, or only `:port`. */
function ollamaUrl(host: string): string {
  const url = new URL(host.includes('://') ? host : `http://${host.replace(/^:/, '127.0.0.1:')}`);
  if (!host.includes('://') && !/:\d+/.test(host)) url.port = '11434';
  return `${url.href.replace(/\/(v1\/?)?$/, '')}/v1`;
}

/** In order of preference. Each gives a model only if its variables are set. */
const PROVIDERS: Record<string, (env: Environment) => Model | undefined> = {
  openai({ OPENAI_API_KEY: key, OPENAI_BASE_URL: url, OPENAI_MODEL: model }) {
    if (url) return openaiChat({ client: openai(key || 'none', url), model: model || 'gpt-5.5' });
    return key ? openaiResponses({ client: openai(key), model: model || 'gpt-5.5' }) : undefined;
  },

  anthropic({ ANTHROPIC_API_KEY: apiKey, ANTHROPIC_BASE_URL: baseURL, ANTHROPIC_MODEL: model }) {
    if (!apiKey) return undefined;
    const { Anthropic } = require('@anthropic-ai/sdk') as typeof import('@anthropic-ai/sdk');
    const client = new Anthropic({ apiKey, baseURL });
    return anthropicMessages({ client, model: model || 'claude-sonnet-5-5' });
  },

  gemini(env) {
    const apiKey = env.GEMINI_API_KEY || env.GOOGLE_API_KEY;
    if (!apiKey) return undefined;
    const { GoogleGenAI } = require('@google/genai') as typeof import('@google/genai');
    const client = new GoogleGenAI({
      apiKey,
      httpOptions: { baseUrl: env.GOOGLE_GEMINI_BASE_URL },
    });
    return geminiModel({ client, model: env.GEMINI_MODEL || 'gemini-flash-latest' });
  },

  deepseek({ DEEPSEEK_API_KEY: key, DEEPSEEK_BASE_URL: url, DEEPSEEK_MODEL: model }) {
    if (!key) return undefined;
    const client = openai(key, url || 'https://api.deepseek.com');
    return openaiChat({ client, model: model || 'deepseek-chat', server: 'deepseek' });
  },

  ollama({ OLLAMA_HOST: host, OLLAMA_MODEL: model }) {
    if (!host && !model) return undefined;
    const client = openai('none', ollamaUrl(host || '127.0.0.1'));
    return openaiChat({ client, model: model || 'qwen3', server: 'ollama' });
  },

  'llama.cpp'({ TOOLWRIGHT_LOCAL_URL: url, TOOLWRIGHT_LOCAL_MODEL: model }) {
    return url ? localModel(openai('none', url), model || 'local') : undefined;
  },
};

/**
 * The real model that the environment's variables describe, if they describe one.
 * `TOOLWRIGHT_PROVIDER` picks one when several are set, or `none` of them.
 */
export function modelFromEnvironment(
  env: Environment = process.env,
): { model: Model; label: string } | undefined {
  const wanted = env.TOOLWRIGHT_PROVIDER;
  if (wanted === 'none') return undefined;
  for (const [name, create] of Object.entries(PROVIDERS)) {
    const model = !wanted || wanted === name ? create(env) : undefined;
    if (model) return { model, label: `${model.modelId} (${name})` };
  }
  if (!wanted) return undefined;
  throw new Error(
    `TOOLWRIGHT_PROVIDER is "${wanted}". It must be none, or one of ` +
      `${Object.keys(PROVIDERS).join(', ')} with its key or host set.`,
  );
}

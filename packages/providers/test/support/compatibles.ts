import { chat, responses } from './adapters';
import { groqApi, mistralApi } from './chat-api';
import { deepseekResponsesApi } from './responses-api';

const on = (adapter, server, api) => ({
  name: `${adapter.name} on ${server}`,
  api,
  modelAt: (url, options) => adapter.modelAt(url, { server, ...options }),
});

export const groq = on(chat, 'groq', groqApi);
export const mistral = on(chat, 'mistral', mistralApi);
export const deepseekResponses = on(responses, 'deepseek', deepseekResponsesApi);

export const COMPATIBLES = [groq, mistral, deepseekResponses];

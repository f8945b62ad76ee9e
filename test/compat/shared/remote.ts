// The three providers and an OpenAPI document, against the server at `url`.
import Anthropic from '@anthropic-ai/sdk';
import { GoogleGenAI } from '@google/genai';
import OpenAI from 'openai';
import { ToolRegistry } from 'toolwright';
import { anthropicMessages } from 'toolwright/anthropic';
import { geminiModel } from 'toolwright/gemini';
import { openaiChat } from 'toolwright/openai';
import { fromOpenApi } from 'toolwright/openapi';
import { runChain } from './job';

const DOCUMENT = `
openapi: 3.0.3
info: { title: Photos, version: '1' }
security: [{ login: [] }]
paths:
  /photos:
    post:
      operationId: upload
      requestBody: { $ref: '#/components/requestBodies/a%20photo' }
    get:
      operationId: find
      requestBody: { content: { application/json: { schema: { type: object } } } }
components:
  securitySchemes: { login: { type: http, scheme: basic } }
  requestBodies:
    a photo:
      content:
        multipart/form-data:
          schema: { properties: { photo: { type: string, format: binary } } }
`;

export async function callProviders(url: string) {
  const [apiKey, model] = ['none', 'test-model'];
  const models = [
    openaiChat({ model, client: new OpenAI({ apiKey, baseURL: `${url}/openai` }) }),
    anthropicMessages({ model, client: new Anthropic({ apiKey, baseURL: `${url}/anthropic` }) }),
    geminiModel({
      model,
      client: new GoogleGenAI({ apiKey, httpOptions: { baseUrl: `${url}/gemini` } }),
    }),
  ];
  const answers = [];
  for (const one of models) answers.push((await runChain(one)).output);
  return answers;
}

export async function callApi(baseUrl: string) {
  const credentials = { login: { username: 'Åse', password: 'open sesame' } };
  const tools = await fromOpenApi(new TextEncoder().encode(DOCUMENT), { baseUrl, credentials });
  const registry = new ToolRegistry().register(tools);
  const photo = { content: 'AP+A', encoding: 'base64' };
  const upload = await registry.call({ name: 'upload', arguments: { body: { photo } } });
  const find = await registry.call({ name: 'find', arguments: { body: { q: 'é' } } });
  return { uploaded: upload.images ?? upload.resultForLlm, found: find.resultForLlm };
}

// Real versions that are too old. None of these tests reaches a server.
import { Anthropic } from '@anthropic-ai/sdk';
import { GoogleGenAI } from '@google/genai';
import { tool } from '@langchain/core/tools';
import { generateText } from 'ai';
import { Configuration, OpenAIApi } from 'openai';
import { OpenAI as OpenAI4 } from 'openai-4';
import { Pool } from 'pg';
import { defineTool, ToolRegistry } from 'toolwright';
import { toAiSdk } from 'toolwright/ai-sdk';
import { anthropicMessages } from 'toolwright/anthropic';
import { remoteTools, serveTools } from 'toolwright/bullmq';
import { geminiModel } from 'toolwright/gemini';
import { fromLangChain, toLangChain } from 'toolwright/langchain';
import { openaiChat, openaiCompletions, openaiResponses } from 'toolwright/openai';
import { PostgresMemory } from 'toolwright/postgres';

const [apiKey, model] = ['test', 'test-model'];
const registry = new ToolRegistry().register(
  defineTool({ name: 'ping', description: 'Answers.', run: () => 'pong' }),
);

it.each([openaiChat, openaiCompletions, openaiResponses])('refuses openai 3 in %p', (create) => {
  const client = new OpenAIApi(new Configuration({ apiKey }));
  expect(() => create({ client, model })).toThrow('supports openai 5 to 7');
});

it('refuses openai 4.0 only for the API that it lacks', () => {
  const client = new OpenAI4({ apiKey });
  expect(() => openaiResponses({ client, model })).toThrow('supports openai 5 to 7');
  expect(openaiChat({ client, model }).modelId).toBe(model);
});

it('refuses an Anthropic client with no Messages API', () => {
  const client = new Anthropic({ apiKey });
  expect(() => anthropicMessages({ client, model })).toThrow('@anthropic-ai/sdk 0.60 to 1');
});

it("refuses a Gemini client that would drop the tools' parameters", () => {
  const client = new GoogleGenAI({ apiKey });
  expect(() => geminiModel({ client, model })).toThrow(/@google\/genai 1.6 to 3.*of 1.5.0/);
});

it('refuses ai 4 before the model is asked', async () => {
  const mock = { specificationVersion: 'v1', doGenerate: jest.fn() };
  const result = generateText({ model: mock, tools: toAiSdk(registry), prompt: 'Go.' });
  await expect(result).rejects.toThrow('supports ai 5 to 7, but found 4.3.19');
  expect(mock.doGenerate).not.toHaveBeenCalled();
});

it('refuses @langchain/core 0.2, both ways', () => {
  const supported = /@langchain\/core 0.3 \(from 0.3.44\) or 1. The installed version/;
  expect(() => toLangChain(registry)).toThrow(supported);
  expect(() => fromLangChain(tool(() => 'ok', { name: 'far' }))).toThrow(supported);
});

it('refuses bullmq 2, on both sides', async () => {
  const options = { connection: process.env.REDIS_URL };
  const supported = /needs bullmq 5 or 6.*The installed bullmq/;
  expect(() => serveTools(registry, options)).toThrow(supported);
  await expect(remoteTools(options)).rejects.toThrow(supported);
});

it('refuses pg 7, which would wait for ever', () => {
  const pool = new Pool({ connectionString: process.env.DATABASE_URL });
  expect(() => new PostgresMemory({ pool })).toThrow('supports pg 8.11 and later');
});

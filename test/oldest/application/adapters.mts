// Every adapter as an application uses it. It is compiled, and never run.
import { Anthropic } from '@anthropic-ai/sdk';
import type { GoogleGenAI } from '@google/genai' with { 'resolution-mode': 'import' };
import { tool } from '@langchain/core/tools';
import { ToolNode } from '@langchain/langgraph/prebuilt';
import { generateText, streamText } from 'ai';
import IORedis from 'ioredis';
import { OpenAI } from 'openai';
import pg from 'pg';
import { ToolRegistry } from 'toolwright';
import { toAiSdk } from 'toolwright/ai-sdk';
import { anthropicMessages } from 'toolwright/anthropic';
import { remoteTools, serveTools } from 'toolwright/bullmq';
import { geminiModel } from 'toolwright/gemini';
import { fromLangChain, toLangChain } from 'toolwright/langchain';
import { openaiChat, openaiCompletions, openaiResponses } from 'toolwright/openai';
import { PostgresMemory } from 'toolwright/postgres';

const registry = new ToolRegistry();
const [model, prompt] = ['any', 'Go.'];
const [openai, anthropic] = [new OpenAI(), new Anthropic()];
// Early releases declare this only as an ES module.
declare const gemini: GoogleGenAI;

openaiChat({ client: openai, model, settings: { temperature: 0 } });
openaiResponses({ client: openai, model, settings: { reasoning: { effort: 'low' } } });
openaiCompletions({ client: openai, model, settings: { max_tokens: 50 } });
anthropicMessages({ client: anthropic, model, settings: { max_tokens: 50 } });
geminiModel({ client: gemini, model, settings: { temperature: 0 } });
// @ts-expect-error Settings have the vendor's types.
openaiChat({ client: openai, model, settings: { temperature: 'low' } });
// @ts-expect-error Likewise.
anthropicMessages({ client: anthropic, model, settings: { max_tokens: 'few' } });
// @ts-expect-error Likewise.
geminiModel({ client: gemini, model, settings: { temperature: 'low' } });

openai.chat.completions.create({ model, messages: [], tools: registry.getSchemas('openai-chat') });
openai.responses.create({ model, input: [], tools: registry.getSchemas('openai-responses') });
const request = { model, max_tokens: 50, messages: [] };
anthropic.messages.create({ ...request, tools: registry.getSchemas('anthropic') });
const config = { tools: registry.getSchemas('gemini') };
gemini.models.generateContent({ model, contents: prompt, config });

generateText({ model, prompt, tools: toAiSdk(registry) });
streamText({ model, prompt, tools: toAiSdk(registry, { progress: true }) });

new ToolNode(toLangChain(registry));
registry.register(fromLangChain(tool(() => 'ok', { name: 'far', schema: { type: 'object' } })));

serveTools(registry, { connection: new IORedis.default() });
remoteTools({ connection: { host: 'localhost', port: 6379 } });
// @ts-expect-error A connection has the types of ioredis.
remoteTools({ connection: { port: true } });

new PostgresMemory({ pool: new pg.Pool() });

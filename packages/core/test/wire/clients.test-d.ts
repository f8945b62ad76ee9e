import type { Anthropic } from '@anthropic-ai/sdk';
import type { GoogleGenAI } from '@google/genai';
import type { ListToolsResult } from '@modelcontextprotocol/server';
import type { OpenAI } from 'openai';
import { checkTools, parseToolCalls, type ToolRegistry, toResultMessages } from 'toolwright';

// What goes to each vendor's client, and what comes from it, fits with no cast.
declare const registry: ToolRegistry;
declare const needsDeps: ToolRegistry<{ user: string }>;
declare const openai: OpenAI;
declare const anthropic: Anthropic;
declare const gemini: GoogleGenAI;
const model = 'any';

export async function everyFormat() {
  const results = await registry.callAll([]);

  const chat = await openai.chat.completions.create({
    model,
    tools: registry.getSchemas(),
    messages: toResultMessages('openai-chat', results),
  });
  const response = await openai.responses.create({
    model,
    tools: registry.getSchemas('openai-responses', { strict: true }),
    input: toResultMessages('openai-responses', results),
  });
  const message = await anthropic.messages.create({
    model,
    max_tokens: 1,
    tools: registry.getSchemas('anthropic'),
    messages: toResultMessages('anthropic', results),
  });
  const generated = await gemini.models.generateContent({
    model,
    config: { tools: registry.getSchemas('gemini') },
    contents: toResultMessages('gemini', results),
  });

  await registry.callAll([
    ...parseToolCalls('openai-chat', chat),
    ...parseToolCalls('openai-responses', response),
    ...parseToolCalls('anthropic', message),
    ...parseToolCalls('gemini', generated),
  ]);

  // @ts-expect-error Another vendor's response.
  parseToolCalls('anthropic', chat);
  // @ts-expect-error Another vendor's tools.
  await openai.chat.completions.create({ model, messages: [], tools: registry.getSchemas('mcp') });
}

export const listed: ListToolsResult = { tools: registry.getSchemas('mcp') };

checkTools(needsDeps);

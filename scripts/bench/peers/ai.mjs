// The AI SDK has no function that answers one call, so its own parts are joined by hand.
// Schemas are wrapped once, or its loop would convert each of them again at every step.
import { safeParseJSON } from '@ai-sdk/provider-utils';
import { asSchema, generateText, tool } from 'ai';
import { z } from 'zod';
import { DESCRIPTION, zodSchema } from '../side-by-side/work.mjs';
import { languageModel } from './language-model.mjs';

export const createTools = (names, execute) =>
  Object.fromEntries(
    names.map((name) => [
      name,
      tool({ description: DESCRIPTION, inputSchema: asSchema(zodSchema(z)), execute }),
    ]),
  );

export const listTools = (tools) =>
  Promise.all(Object.values(tools).map(({ inputSchema }) => asSchema(inputSchema).jsonSchema));

export function createCaller(tools, name) {
  const schema = asSchema(tools[name].inputSchema);
  return async (text) => {
    const parsed = await safeParseJSON({ text, schema });
    if (!parsed.success) return 'invalid';
    return JSON.stringify(await tools[name].execute(parsed.value, { toolCallId: 'call_0' }));
  };
}

export const runLoop = (tools, nextCall) =>
  generateText({ model: languageModel(nextCall), tools, prompt: 'go', stopWhen: () => false });

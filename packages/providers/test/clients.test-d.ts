import type { Anthropic } from '@anthropic-ai/sdk';
import type { Anthropic as ImportedAnthropic } from '@anthropic-ai/sdk' with {
  'resolution-mode': 'import',
};
import type { GoogleGenAI } from '@google/genai';
import type { OpenAI } from 'openai';
import type { OpenAI as ImportedOpenAI } from 'openai' with { 'resolution-mode': 'import' };
import { anthropicMessages } from 'toolwright/anthropic';
import { geminiModel } from 'toolwright/gemini';
import { openaiChat, openaiCompletions, openaiResponses } from 'toolwright/openai';

// A client fits whether it was required or imported.
declare const openai: OpenAI | ImportedOpenAI;
declare const anthropic: Anthropic | ImportedAnthropic;
declare const gemini: GoogleGenAI;
const model = 'any';

openaiChat({ client: openai, model, settings: { temperature: 0, top_k: 20 } });
openaiResponses({ client: openai, model, settings: { reasoning: { effort: 'low' } } });
openaiCompletions({ client: openai, model, settings: { max_tokens: 50 } });
anthropicMessages({ client: anthropic, model, settings: { thinking: { type: 'adaptive' } } });
geminiModel({ client: gemini, model, settings: { thinkingConfig: { thinkingBudget: 0 } } });

// @ts-expect-error Another vendor's client.
openaiChat({ client: anthropic, model });
// @ts-expect-error Settings have the vendor's types.
openaiChat({ client: openai, model, settings: { temperature: 'low' } });
// @ts-expect-error The adapter writes the messages.
anthropicMessages({ client: anthropic, model, settings: { messages: [] } });

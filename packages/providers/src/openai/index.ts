export { openaiChat, type OpenAIChatOptions } from './chat';
export { openaiCompletions, type OpenAICompletionsOptions } from './completions';
export { openaiResponses, type OpenAIResponsesOptions } from './responses';
export type { ChatServer } from './servers';

import { wireFormat } from '../../../kit/src';

export const CHAT = wireFormat('openai-chat');
export const RESPONSES = wireFormat('openai-responses');
export const ANTHROPIC = wireFormat('anthropic');
export const GEMINI = wireFormat('gemini');

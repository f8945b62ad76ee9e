export { anthropicMessages, type AnthropicMessagesOptions } from './model';

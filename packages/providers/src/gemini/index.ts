export { geminiModel, type GeminiModelOptions } from './model';

// The `toolwright/ai-sdk` entry. It loads no code of `ai`, which is an ES module only.
export { type AiSdkOptions, toAiSdk } from './to-ai-sdk';

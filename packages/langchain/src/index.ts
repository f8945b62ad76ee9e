// The `toolwright/langchain` entry.
export { fromLangChain, type FromLangChainOptions, type LangChainTool } from './from-langchain';
export { toLangChain, type ToLangChainOptions } from './to-langchain';

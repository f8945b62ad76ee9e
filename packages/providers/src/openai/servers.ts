import { preview } from '../../../core/src';
import type { Choices } from './tool-choice';

export type ChatServer =
  | 'openai'
  | 'openrouter'
  | 'groq'
  | 'mistral'
  | 'xai'
  | 'deepseek'
  | 'ollama'
  | 'vllm'
  | 'llama.cpp'
  | 'compatible';

export interface Quirks {
  /** Its name in the GenAI conventions, where that differs. */
  provider?: string;
  /** Its chat template may take one system message, first, and then only alternating turns. */
  usesTemplate?: boolean;
  /** It drops `$ref` from a tool's schema. */
  losesReferences?: boolean;
  /** It compiles the tools into a grammar, which not every constraint fits. */
  usesGrammar?: boolean;
  /** It wants `reasoning_content` on every past reply, even on those that had none. */
  needsReasoning?: boolean;
  /** It takes strict tools only if all of them are. */
  isStrictAsAWhole?: boolean;
  /** It wants nothing between a reply's calls and their results. */
  needsCallsLast?: boolean;
  /** A call's id must be nine letters and digits. */
  needsShortIds?: boolean;
  /** Request fields that it refuses, and that we can do without. */
  refuses?: ('stop' | 'stream_options')[];
  /** By default, all. */
  choices?: Choices;
  /** The type of the part in which it takes a PDF, if it reads one. */
  pdf?: 'file' | 'document_url';
  /** The models for which it refuses a request that holds an image. */
  textOnlyModels?: RegExp;
}

export const QUIRKS: Record<ChatServer, Quirks> = {
  openai: { pdf: 'file' },
  openrouter: { pdf: 'file' },
  groq: {},
  mistral: {
    provider: 'mistral_ai',
    usesTemplate: true,
    needsShortIds: true,
    refuses: ['stream_options'],
    pdf: 'document_url',
  },
  xai: { provider: 'x_ai', refuses: ['stop'] },
  deepseek: {
    needsReasoning: true,
    isStrictAsAWhole: true,
    needsCallsLast: true,
    choices: 'no force',
    textOnlyModels: /^deepseek-(?!flash|.*vision)/,
  },
  ollama: { usesTemplate: true, losesReferences: true, choices: 'ignored' },
  vllm: { usesTemplate: true },
  'llama.cpp': { usesTemplate: true, usesGrammar: true, choices: 'no name' },
  compatible: { usesTemplate: true, losesReferences: true, usesGrammar: true, choices: 'no name' },
};

const DOMAINS = new Map<string, ChatServer>([
  ['openrouter.ai', 'openrouter'],
  ['groq.com', 'groq'],
  ['mistral.ai', 'mistral'],
  ['x.ai', 'xai'],
  ['deepseek.com', 'deepseek'],
]);

const DEFAULT_PORTS: Record<string, ChatServer> = {
  11434: 'ollama',
  8000: 'vllm',
  8080: 'llama.cpp',
  1234: 'compatible',
};

/** The server that was named, or else the one that the address suggests. */
export function chooseServer(named: ChatServer | undefined, baseURL = ''): ChatServer {
  if (named !== undefined) {
    if (Object.hasOwn(QUIRKS, named)) return named;
    const known = Object.keys(QUIRKS).join(', ');
    throw new TypeError(`server must be one of ${known}, but got ${preview(named)}.`);
  }
  if (!URL.canParse(baseURL)) return 'openai';
  const { hostname, port } = new URL(baseURL);
  return DOMAINS.get(hostname.split('.').slice(-2).join('.')) ?? DEFAULT_PORTS[port] ?? 'openai';
}

/** The name on a server's stored data. These four were once taken for OpenAI, and that data must open. */
export function sealName(server: ChatServer): string {
  return ['openrouter', 'groq', 'mistral', 'xai'].includes(server) ? 'openai' : server;
}

import { preview } from '../../../core/src';
import type { Choices } from './tool-choice';

export type ChatServer = 'openai' | 'deepseek' | 'ollama' | 'vllm' | 'llama.cpp' | 'compatible';

export interface Quirks {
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
  /** By default, all. */
  choices?: Choices;
}

export const QUIRKS: Record<ChatServer, Quirks> = {
  openai: {},
  deepseek: { needsReasoning: true, isStrictAsAWhole: true, choices: 'no force' },
  ollama: { usesTemplate: true, losesReferences: true, choices: 'ignored' },
  vllm: { usesTemplate: true },
  'llama.cpp': { usesTemplate: true, usesGrammar: true, choices: 'no name' },
  compatible: { usesTemplate: true, losesReferences: true, usesGrammar: true, choices: 'no name' },
};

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
  return /(^|\.)deepseek\.com$/.test(hostname) ? 'deepseek' : (DEFAULT_PORTS[port] ?? 'openai');
}

import { preview } from '../../../core/src';
import type { Choices } from './tool-choice';

/**
 * Whose rules a request follows.
 *
 * | `server` | Guessed from | What changes |
 * | --- | --- | --- |
 * | `openai` | anything else | Nothing. |
 * | `openrouter` | `openrouter.ai` | Nothing. |
 * | `groq` | `groq.com` | A call that Groq refuses is checked like any other, so the model can correct it. |
 * | `mistral` | `mistral.ai` | One system message, then alternating turns. Call ids have nine characters. `stream_options` is not sent. |
 * | `xai` | `x.ai` | Stop strings are not sent, and the text is cut afterwards. |
 * | `deepseek` | `deepseek.com` | Every past reply carries `reasoning_content`. Tools go strict only if all can, at the `/beta` address. A text-only model gets a note for an image. |
 * | `vllm`, `llama.cpp` | ports 8000, 8080 | One system message, then alternating turns, as many chat templates demand. |
 * | `ollama`, `compatible` | ports 11434, 1234 | The same, and each `$ref` is replaced by its definition, since Ollama drops references. |
 *
 * A call's id, and any field that a server adds to a reply or a call, such as OpenRouter's
 * `reasoning_details`, goes back to that server as it came.
 *
 * When a step names a tool, `llama.cpp`, `compatible`, `deepseek` and `ollama` are offered that
 * tool alone. The last two cannot be forced to call it.
 */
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
    // It answers 422 (openai/openai-agents-python#442), and reports usage unasked.
    refuses: ['stream_options'],
    pdf: 'document_url',
  },
  // Its reasoning models answer 400 (BerriAI/litellm#12635), and a name does not tell them apart.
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

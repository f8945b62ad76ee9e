import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import {
  isRecord,
  messageOf,
  type Model,
  type ModelReply,
  preview,
  randomHex,
  type ToolChoice,
  type ToolSchema,
} from '../../../core/src';

const FORMAT_VERSION = 1;

/** A text of several lines is a list of them, so that a change shows as one line of a diff. */
export type Lines = string | string[];

export interface RecordedMessage {
  role: string;
  text?: Lines | undefined;
  [field: string]: unknown;
}

export interface RecordedRequest {
  tools: readonly ToolSchema[];
  toolChoice?: ToolChoice | undefined;
  stop?: readonly string[] | undefined;
  messages: RecordedMessage[];
}

export interface Exchange {
  request: RecordedRequest;
  reply: Omit<ModelReply, 'text' | 'providerData'> & { text?: Lines | undefined };
}

export interface Recording {
  model: Omit<Model, 'generate'>;
  exchanges: Exchange[];
  /** The model failed a request while it was recorded, and never answered it. */
  incomplete?: true | undefined;
}

/** What a request shares with the one before it is written once. */
type StoredRequest = Omit<RecordedRequest, 'tools'> & {
  tools: readonly ToolSchema[] | 'as before';
  messagesAsBefore?: number;
};

export const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

export function sharedStart(a: readonly unknown[], b: readonly unknown[]): number {
  let count = 0;
  while (count < a.length && isSame(a[count], b[count])) count++;
  return count;
}

/** Replaces the file, if it still holds `before`, and gives its new text. */
export function writeRecording(
  file: string,
  { model, exchanges, incomplete }: Recording,
  before: string | undefined,
): string {
  if (existsSync(file) && readFileSync(file, 'utf8') !== before) {
    throw new Error(`Something else has written ${file}. Give each recordedModel its own file.`);
  }
  const stored = exchanges.map(({ request, reply }, at) => ({
    request: pack(request, exchanges[at - 1]?.request),
    reply,
  }));
  const json = { formatVersion: FORMAT_VERSION, model, incomplete, exchanges: stored };
  const text = `${JSON.stringify(json, null, 2)}\n`;
  const draft = `${file}.${randomHex(4)}.tmp`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, text);
  renameSync(draft, file);
  return text;
}

function pack(request: RecordedRequest, last: RecordedRequest | undefined): StoredRequest {
  const { tools, messages, ...rest } = request;
  const shared = sharedStart(messages, last?.messages ?? []);
  return {
    tools: tools.length > 0 && isSame(tools, last?.tools) ? 'as before' : tools,
    ...rest,
    ...(shared > 0 && { messagesAsBefore: shared }),
    messages: messages.slice(shared),
  };
}

export function readRecording(file: string): Recording {
  try {
    return unpack(JSON.parse(new TextDecoder().decode(readFileSync(file))));
  } catch (cause) {
    const remedy = 'Restore it, or delete it and run with a model to record again.';
    throw new Error(`${file} cannot be read as a recording: ${messageOf(cause)}\n${remedy}`, {
      cause,
    });
  }
}

function unpack(json: unknown): Recording {
  const { formatVersion, model, exchanges, incomplete } = Object(json) as Record<string, unknown>;
  if (formatVersion !== FORMAT_VERSION) {
    throw new Error(
      `its formatVersion is ${preview(formatVersion)}, and this Toolwright reads ${FORMAT_VERSION}.`,
    );
  }
  if (!isRecord(model) || !Array.isArray(exchanges)) throw new Error('it lacks its exchanges.');
  let last: RecordedRequest | undefined;
  const whole = exchanges.map((exchange: unknown, at): Exchange => {
    const { request, reply } = Object(exchange) as Record<string, unknown>;
    const { messagesAsBefore = 0, ...stored } = Object(request) as StoredRequest;
    const tools = stored.tools === 'as before' ? last?.tools : stored.tools;
    if (!Array.isArray(tools) || !Array.isArray(stored.messages) || !isRecord(reply)) {
      throw new Error(`exchange ${at + 1} lacks its tools, its messages or its reply.`);
    }
    if (!isReply(reply)) throw new Error(`the reply of exchange ${at + 1} is damaged.`);
    const messages = [...(last?.messages.slice(0, messagesAsBefore) ?? []), ...stored.messages];
    last = { ...stored, tools, messages };
    return { request: last, reply };
  });
  return { model, exchanges: whole, incomplete: incomplete === true || undefined };
}

function isReply({ text = '', toolCalls = [] }: Record<string, unknown>): boolean {
  const isText = [text].flat().every((line) => typeof line === 'string');
  return isText && Array.isArray(toolCalls) && toolCalls.every(isRecord);
}

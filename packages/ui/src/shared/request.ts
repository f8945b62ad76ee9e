import type { Decisions } from '../../../agent/src';
import {
  type Content,
  type ContentPart,
  isRecord,
  preview,
  requireCount,
  requireKnownOptions,
} from '../../../core/src';
import { readBody } from './body';
import { malformed, UiRequestError } from './error';

/** How a chat request is read. */
export interface UiRequestOptions {
  /** The signed-in user, as the `by` of each decision. A client cannot set it. */
  by?: string | undefined;
  /** Whether this user may change a call's arguments while approving it. If not, an edit gets 403. */
  allowEdits?: boolean | undefined;
  /** The largest body, with its history and files. A larger one gets 413. 4 MiB by default. */
  maxBytes?: number | undefined;
}

/** What a chat page asks for: a new turn, or that a paused one go on. */
export type UiRequest = {
  /** The client chose it. Scope it to the signed-in user before a brain sees it. */
  conversationId: string;
} & ({ input: Content; decisions?: undefined } | { decisions: Decisions; input?: undefined });

export type Fields = Record<string, unknown>;
export type Answer = [callId: string, decision: Decisions[string]];

const MAX_ID_CHARS = 256;
const DEFAULT_MAX_BYTES = 4 * 2 ** 20;

export function openRequest(caller: string, request: Request, options: UiRequestOptions) {
  requireKnownOptions(caller, options, ['by', 'allowEdits', 'maxBytes']);
  return readBody(request, requireCount('maxBytes', options.maxBytes ?? DEFAULT_MAX_BYTES));
}

export function idIn(value: unknown, field: string): string {
  const isId = typeof value === 'string' && /^[^\p{Cc}\p{Cs}]+$/u.test(value);
  if (isId && value.length <= MAX_ID_CHARS) return value;
  throw malformed(`${field} must be text of 1 to ${MAX_ID_CHARS} printable characters.`);
}

export function textIn(value: unknown, field: string): string {
  if (typeof value === 'string') return value;
  throw malformed(`${field} must be text.`);
}

export function listIn(value: unknown, field: string): Fields[] {
  if (Array.isArray(value) && value.every(isRecord)) return value;
  throw malformed(`${field} must be a list of objects.`);
}

export const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});

export function approvalOf(approved: unknown, message: unknown, edited: unknown): Answer[1] {
  if (typeof approved !== 'boolean') throw malformed('"approved" must be true or false.');
  return {
    approved,
    ...(message !== undefined && { message: textIn(message, "A decision's reason") }),
    ...(approved && edited !== undefined && { arguments: edited }),
  };
}

export function toDecisions(answers: Answer[], { by, allowEdits }: UiRequestOptions): Decisions {
  if (answers.length === 0) {
    throw malformed('The request has neither a new message from the user nor a decision.');
  }
  if (new Map(answers).size < answers.length) throw malformed('A call has two decisions.');
  if (allowEdits !== true && answers.some(([, decision]) => 'arguments' in decision)) {
    throw new UiRequestError(403, 'You may approve or deny this call, but not edit it.');
  }
  return Object.fromEntries(
    answers.map(([callId, decision]) => [
      callId,
      by === undefined ? decision : { ...decision, by },
    ]),
  );
}

export function toInput(parts: ContentPart[]): Content {
  const kept = parts.filter((part) => part.type !== 'text' || part.text.trim() !== '');
  const [first] = kept;
  if (!first) throw malformed('The message is empty.');
  return kept.length === 1 && first.type === 'text' ? first.text : kept;
}

export const notInline = () =>
  malformed('Send a file as base64 in the request itself. The server fetches no URL.');

export const unknownPart = (type: unknown) =>
  malformed(`A user's message holds text and files, not a part of type ${preview(type)}.`);

export function toAttachment(type: unknown, data: unknown, name: unknown): ContentPart {
  const [, mediaType] = /^([\w.+-]+\/[\w.+-]+)(;|$)/.exec(textIn(type, 'A media type')) ?? [];
  if (!mediaType) throw malformed('A file needs a media type, such as application/pdf.');
  if (typeof data !== 'string' || data.length % 4 !== 0 || !/^[A-Za-z\d+/]+={0,2}$/.test(data)) {
    throw malformed("A file's data must be base64, and not empty.");
  }
  if (mediaType.startsWith('image/')) return { type: 'image', mediaType, data };
  return { type: 'file', mediaType, data, ...(typeof name === 'string' && name && { name }) };
}

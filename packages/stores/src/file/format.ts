import { isUtf8 } from 'node:buffer';
import type { Checkpoint } from '../../../agent/src';
import { type IntermediateTrace, type Message, messageOf, preview } from '../../../core/src';
import { checkPause, checkStoredMessage, checkTrace } from '../shared/checks';
import { newerFormat, StoreError } from '../shared/errors';
import { keyOf } from '../shared/key';
import type { Line } from './disk';

const FORMAT = 'toolwright-conversation';
const VERSION = 1;

/** Every line after the header is one of these, with the time of its writing as `at`. */
export type Entry =
  | { type: 'message'; message: Message }
  | { type: 'step'; messageId: string; record: Message }
  | { type: 'trace'; messageId: string; trace: IntermediateTrace }
  | { type: 'pause'; checkpoint: Checkpoint }
  | { type: 'claim'; checkpointId: string };

/** The start of the id is for people. The key keeps ids apart on any disk. */
export function fileNameOf(conversationId: string): string {
  const words = conversationId.slice(0, 40).match(/[A-Za-z0-9]+/g) ?? [];
  return `${[...words, keyOf(conversationId)].join('-').toLowerCase()}.jsonl`;
}

export function isFileName(name: string): boolean {
  return /^([a-z0-9]+-)*[0-9a-f]{32}\.jsonl$/.test(name);
}

export function headerLine(conversationId: string): string {
  return `${JSON.stringify({ format: FORMAT, version: VERSION, conversationId })}\n`;
}

/** Checks and copies the entry now. The function that it gives adds the time. */
export function entryLine(entry: Entry): () => string {
  const fields = JSON.stringify(checkEntry(entry)).slice(0, -1);
  return () => `${fields},"at":${Date.now()}}\n`;
}

/** The time of the entry with which these bytes end. */
export function timeAtEnd(bytes: Buffer): number | undefined {
  const [, time] = /"at": *(\d+)\}\s*$/.exec(bytes.toString('latin1')) ?? [];
  return time === undefined ? undefined : Number(time);
}

export function isBlank({ bytes }: Line): boolean {
  return bytes[0] !== 0x7b && bytes.toString().trim() === '';
}

/** Whether a crash cut this line short. One that has only lost its line feed is whole. */
export function isTorn({ bytes, isEnded }: Line, isHeader: boolean): boolean {
  if (isEnded) return false;
  const text = textOf(bytes);
  try {
    JSON.parse(text);
    return false;
  } catch {
    // A power cut can leave zeros where the bytes had yet to be written.
    const [written = ''] = text.split('\0', 1);
    // A return before another entry means that lines were joined, and these are not to be lost.
    if (/\r\s*\{/.test(text)) return false;
    const opening = isHeader ? `{"format":"${FORMAT}"` : '{"type":"';
    return written.startsWith(opening) || opening.startsWith(written);
  }
}

/** Gives the conversation's id. */
export function parseHeader(path: string, { bytes, line }: Line, expectedId?: string): string {
  return atLine(path, line, () => {
    const { format, version, conversationId } = Object(parse(bytes)) as Record<string, unknown>;
    if (format === FORMAT && typeof version === 'number' && version > VERSION) {
      throw newerFormat(path, version, VERSION);
    }
    if (format !== FORMAT || version !== VERSION || typeof conversationId !== 'string') {
      throw new Error('It is not the header of a conversation.');
    }
    if (expectedId === undefined || expectedId === conversationId) return conversationId;
    const name = fileNameOf(conversationId);
    throw new Error(
      `It begins the conversation ${preview(conversationId)}, whose file is ${name}.`,
    );
  });
}

export function parseEntry(bytes: Buffer): Entry {
  return checkEntry(parse(bytes) as Entry);
}

/** Whatever goes wrong in reading a line is damage to that line. */
export function atLine<T>(path: string, line: number, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    if (cause instanceof StoreError) throw cause;
    const problem = messageOf(cause).replace(/\s+/g, ' ').replace(/\.?$/, '.');
    const advice = 'The file was left as it is. Mend that line, or delete the conversation.';
    throw new StoreError('damaged', `${path} is damaged at line ${line}. ${problem} ${advice}`, {
      cause,
    });
  }
}

function checkEntry(entry: Entry): Entry {
  switch (entry?.type) {
    case 'message':
      return { ...entry, message: checkStoredMessage(entry.message, 'A message') };
    case 'step':
      return { ...entry, record: checkStoredMessage(entry.record, 'A step') };
    case 'trace':
      return { ...entry, trace: checkTrace(entry.trace) };
    case 'pause':
      return { ...entry, checkpoint: checkPause(entry.checkpoint) };
    case 'claim':
      return entry;
    default:
      throw new Error(`It is no known kind of entry: ${preview(entry)}.`);
  }
}

function parse(bytes: Buffer): unknown {
  if (!isUtf8(bytes)) throw new Error('It is not UTF-8. An editor must save this file as UTF-8.');
  return JSON.parse(textOf(bytes));
}

function textOf(bytes: Buffer): string {
  return bytes.toString().replace(/^\uFEFF+/, '');
}

import { isUtf8 } from 'node:buffer';
import { messageOf, preview } from '../../../core/src';
import { newerFormat, StoreError } from '../shared/errors';
import { keyOf } from '../shared/key';
import type { Line } from './disk';

const FORMAT = 'toolwright-conversation';
/** Version 2 only added kinds of line, so a file of version 1 is also a file of version 2. */
export const VERSION = 2;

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

/** Where in a header line the version's digit is, if it is an older one. */
export function oldVersionAt(header: Buffer): number | undefined {
  const found = /"version"\s*:\s*1\b/.exec(header.toString('latin1'));
  return found ? found.index + found[0].length - 1 : undefined;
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
    const isKnown = version === 1 || version === VERSION;
    if (format !== FORMAT || !isKnown || typeof conversationId !== 'string') {
      throw new Error('It is not the header of a conversation.');
    }
    if (expectedId === undefined || expectedId === conversationId) return conversationId;
    const name = fileNameOf(conversationId);
    throw new Error(
      `It begins the conversation ${preview(conversationId)}, whose file is ${name}.`,
    );
  });
}

/** Whatever goes wrong in reading a line is damage to that line. */
export function atLine<T>(path: string, line: number, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    throw damageAt(path, line, cause);
  }
}

export function damageAt(path: string, line: number, cause: unknown): StoreError {
  if (cause instanceof StoreError) return cause;
  const problem = messageOf(cause).replace(/\s+/g, ' ').replace(/\.?$/, '.');
  const advice = 'The file was left as it is. Mend that line, or delete the conversation.';
  const message = `${path} is damaged at line ${line}. ${problem} ${advice}`;
  return new StoreError('damaged', message, { cause });
}

export function parse(bytes: Buffer): unknown {
  if (!isUtf8(bytes)) throw new Error('It is not UTF-8. An editor must save this file as UTF-8.');
  return JSON.parse(textOf(bytes));
}

function textOf(bytes: Buffer): string {
  return bytes.toString().replace(/^\uFEFF+/, '');
}

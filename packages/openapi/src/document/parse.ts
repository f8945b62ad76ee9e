import { isRecord, isThenable, messageOf, preview } from '../../../core/src';
import { OpenApiError } from '../errors';
import { checkExtent, tooLarge } from './extent';
import { parseYaml } from './yaml';

/** Gives the document as data that is safe to walk: finite, and within the limits. */
export function parseDocument(source: unknown, maxChars: number): Record<string, unknown> {
  const isText = typeof source === 'string' || isBytes(source);
  if (isText && source.length > maxChars) throw tooLarge('#', maxChars);
  const data = isText ? parseText(decode(source), maxChars) : source;
  if (!isRecord(data) || isThenable(data) || data instanceof URL) {
    const problem =
      `expected the document or its text, but got ${preview(data)}. ` +
      `If that is a path or a URL, read it first: nothing is fetched for you`;
    throw new OpenApiError('invalid_document', '#', problem);
  }
  checkExtent(data, maxChars);
  return data;
}

/** `instanceof` would miss bytes from another realm, such as a file that was read under Jest. */
function isBytes(value: unknown): value is Uint8Array {
  return Object.prototype.toString.call(value) === '[object Uint8Array]';
}

function decode(source: string | Uint8Array): string {
  if (typeof source === 'string') return source.replace(/^\uFEFF+/, '');
  const encoding = { 0xff: 'utf-16le', 0xfe: 'utf-16be' }[source[0] ?? 0] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(source);
  } catch (cause) {
    const lossy = new TextDecoder(encoding).decode(source);
    const place = lineAndColumn(lossy, lossy.indexOf('\uFFFD'));
    const problem = `the text is not valid ${encoding.toUpperCase()}. Save it as UTF-8`;
    throw new OpenApiError('invalid_document', place, problem, { cause });
  }
}

function parseText(text: string, maxChars: number): unknown {
  if (!/^\s*\{\s*["/]/.test(text)) return parseYaml(text, maxChars);
  try {
    return JSON.parse(text);
  } catch (cause) {
    const message = messageOf(cause);
    const place = lineAndColumn(text, jsonFaultIndex(text, message));
    const problem = `it is not valid JSON (${message.replace(/ at position .*/s, '').replace(/\s+/g, ' ')})`;
    throw new OpenApiError('invalid_document', place, problem, { cause });
  }
}

/** V8 gives a position for some faults, and for others only the ten characters on each side. */
function jsonFaultIndex(text: string, message: string): number {
  const position = /at position (\d+)/.exec(message)?.[1];
  if (position !== undefined) return Number(position);
  const [, isCut, excerpt] = /^Unexpected token '.+?', (\.{3})?"(.*)"/s.exec(message) ?? [];
  return excerpt === undefined ? text.length : text.indexOf(excerpt) + (isCut ? 10 : 0);
}

function lineAndColumn(text: string, index: number): string {
  const lines = text.slice(0, index).split(/\r\n?|\n/);
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}

import { isRecord } from '../../../core/src';
import type { Serialization } from '../document/parameters';
import { UnsendableValue } from '../errors';

/** A name as it is, and a value as it goes on the wire. */
export type Pair = [name: string, encoded: string];

type Encode = (text: string) => string;

const DELIMITERS: Record<string, string> = {
  spaceDelimited: ' ',
  pipeDelimited: '|',
  tabDelimited: '\t',
};

export const verbatim: Encode = (text) => text;

/** Leaves only the characters that mean nothing in any part of a URL or a cookie. */
export function percentEncode(text: string): string {
  try {
    const hex = (character: string) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
    return encodeURIComponent(text).replace(/[!'()*]/g, hex);
  } catch {
    throw new UnsendableValue('well-formed Unicode text', text);
  }
}

/** `JSON.stringify`, but a `bigint` is written as the number that it is. */
export function toJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    const mark = crypto.randomUUID();
    const marked = JSON.stringify(value, (_, one) => (typeof one === 'bigint' ? mark + one : one));
    return marked.replace(new RegExp(`"${mark}(-?\\d+)"`, 'g'), '$1');
  }
}

export function textOf(value: unknown): string {
  if (value === null) return '';
  return typeof value === 'object' ? toJson(value) : String(value);
}

/** The items of a list, or the names and values of an object in turn. */
function joined(value: unknown, { style }: Serialization, encode: Encode): string {
  if (style === 'json') return encode(toJson(value));
  const items = isRecord(value) ? Object.entries(value).flat() : [value].flat();
  const delimiter = DELIMITERS[style];
  return items.map((item) => encode(textOf(item))).join(delimiter ? encode(delimiter) : ',');
}

/** Writes a value for a query, a cookie or a form. */
export function toPairs(name: string, value: unknown, how: Serialization, encode: Encode): Pair[] {
  if (how.style === 'deepObject') return deepPairs(name, value, encode);
  if (how.style !== 'json' && Array.isArray(value) && value.length === 0) return [];
  if (!how.explode) return [[name, joined(value, how, encode)]];
  if (isRecord(value)) {
    return Object.entries(value).flatMap(([key, field]) => repeated(key, field, encode));
  }
  return repeated(name, value, encode);
}

function repeated(name: string, value: unknown, encode: Encode): Pair[] {
  return [value].flat().map((item) => [name, encode(textOf(item))]);
}

function deepPairs(name: string, value: unknown, encode: Encode): Pair[] {
  if (typeof value !== 'object' || value === null) return [[name, encode(textOf(value))]];
  return Object.entries(value).flatMap(([key, child]) => {
    if (/[[\]]/.test(key)) throw new UnsendableValue('an object with no bracket in a key', key);
    return deepPairs(`${name}[${key}]`, child, encode);
  });
}

export function joinPairs(pairs: Pair[], separator: string): string {
  return pairs.map(([name, encoded]) => `${percentEncode(name)}=${encoded}`).join(separator);
}

/** Writes a value for a path or a header. */
export function toText(name: string, value: unknown, how: Serialization, encode: Encode): string {
  const { style, explode } = how;
  if (style === 'matrix') {
    const pairs = toPairs(name, value, how, encode);
    return pairs.map(([key, text]) => `;${encode(key)}${text && '='}${text}`).join('');
  }
  const [prefix, separator] = style === 'label' ? ['.', '.'] : ['', ','];
  if (!explode) return prefix + joined(value, how, encode);
  const pairs = toPairs(name, value, how, encode);
  const items = pairs.map(([key, text]) => (isRecord(value) ? `${encode(key)}=${text}` : text));
  return prefix + items.join(separator);
}

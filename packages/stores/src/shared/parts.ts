import { createHash } from 'node:crypto';
import { isRecord } from '../../../core/src';

/*
 * A run's results come to a store again and again: as steps, in each trace and in each pause. So a
 * large value is cut into parts that are named by their hash, and a store keeps each part once. A
 * long list is a tree of parts, so that one more item makes only a few new ones.
 *
 * In a packed value, "~~<key>" stands for a part, and ["~~list", a, b] for the lists a and b joined.
 * Any text that begins with "~~" gets two more. All of this is stored, so it never changes.
 */
const MARK = '~~';
const LIST = `${MARK}list`;
export const KEY_CHARS = 22;

const MIN_PACKED_CHARS = 4096;
const MIN_PART_CHARS = 200;
const ITEMS_PER_LIST = 6;

export interface Packed {
  json: string;
  /** The JSON of each part that it needs, by key. */
  parts: Map<string, string>;
}

/** Gives the parsed JSON of a part, if there is such a part. */
export type PartReader = (key: string) => unknown;

/** Nothing for a value so small that it is better stored as it is. */
export function pack(whole: object): Packed | undefined {
  const parts = new Map<string, string>();
  let partChars = 0;

  function asPart(json: string): string {
    if (json.length < MIN_PART_CHARS) return json;
    const key = createHash('sha256').update(json).digest('base64url').slice(0, KEY_CHARS);
    parts.set(key, json);
    partChars += json.length;
    return `"${MARK}${key}"`;
  }

  function member(value: unknown): string | undefined {
    const json = write(value);
    return json && asPart(json);
  }

  function write(value: unknown): string | undefined {
    if (typeof value === 'string')
      return JSON.stringify(value.startsWith(MARK) ? MARK + value : value);
    if (Array.isArray(value)) return writeList(Array.from(value, (item) => member(item) ?? 'null'));
    if (!isRecord(value)) return JSON.stringify(value);
    if (typeof value.toJSON === 'function')
      return write(JSON.parse(JSON.stringify(value) ?? 'null'));
    const fields = Object.entries(value).flatMap(([name, field]) => {
      const json = member(field);
      return json === undefined ? [] : `${JSON.stringify(name)}:${json}`;
    });
    return `{${fields.join()}}`;
  }

  function writeList(items: string[], lead = ''): string {
    if (items.length <= ITEMS_PER_LIST) return `[${lead}${items.join()}]`;
    const lists = [];
    for (let at = 0; at < items.length; at += ITEMS_PER_LIST) {
      lists.push(asPart(writeList(items.slice(at, at + ITEMS_PER_LIST), lead)));
    }
    return writeList(lists, `"${LIST}",`);
  }

  const json = write(whole) as string;
  return json.length + partChars < MIN_PACKED_CHARS ? undefined : { json, parts };
}

/** Takes the parsed JSON of a packed value, and builds the whole in its place. */
export async function unpack(
  value: unknown,
  readPart: PartReader,
  within: readonly string[] = [],
): Promise<unknown> {
  if (typeof value === 'string' && value.startsWith(MARK)) {
    const key = value.slice(MARK.length);
    if (key.startsWith(MARK)) return key;
    const part = within.includes(key) ? undefined : await readPart(key);
    if (part === undefined) throw new Error(`It needs the part ${key}, which is missing.`);
    return unpack(part, readPart, [...within, key]);
  }
  if (typeof value !== 'object' || value === null) return value;

  const isJoined = Array.isArray(value) && value[0] === LIST;
  const members = (isJoined ? value.slice(1) : value) as Record<string, unknown>;
  for (const [name, member] of Object.entries(members)) {
    const isWhole =
      typeof member === 'string' ? !member.startsWith(MARK) : typeof member !== 'object';
    if (!isWhole) members[name] = await unpack(member, readPart, within);
  }
  return isJoined ? Object.values(members).flat() : members;
}

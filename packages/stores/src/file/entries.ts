import type { Checkpoint } from '../../../agent/src';
import { type IntermediateTrace, type Message, preview } from '../../../core/src';
import { checkPause, checkStoredMessage, checkTrace } from '../shared/checks';
import { pack, type PartReader, unpack } from '../shared/parts';
import { parse } from './format';

/** One write. Its line also has the time, as `at`. */
export type Entry =
  | { type: 'message'; message: Message }
  | { type: 'step'; messageId: string; record: Message }
  | { type: 'trace'; messageId: string; trace: IntermediateTrace }
  | { type: 'pause'; checkpoint: Checkpoint }
  | { type: 'claim'; checkpointId: string };

/**
 * Any line after the header. With `packed`, an entry's bulk is there and not in its own place: a
 * message's trace, a step's record, a trace, or all of a checkpoint but its id.
 */
export type StoredEntry =
  (Entry & { packed?: unknown }) | { type: 'part'; key: string; value: unknown };

export interface EntryLines {
  isPacked: boolean;
  /** The parts that the file lacks, and then the entry with the time. */
  after(stored: { has(key: string): boolean }): Iterable<string>;
}

/** Checks and copies the entry now. */
export function entryLines(given: Entry): EntryLines {
  const entry = checkEntry(given);
  const [rest, bulk] = splitOffBulk(entry);
  const packed = bulk && pack(bulk);
  const plain = JSON.stringify(packed ? rest : entry).slice(0, -1);
  const fields = packed ? `${plain},"packed":${packed.json}` : plain;
  return {
    isPacked: packed !== undefined,
    *after(stored) {
      for (const [key, json] of packed?.parts ?? []) {
        if (!stored.has(key)) yield `{"type":"part","key":"${key}","value":${json}}\n`;
      }
      yield `${fields},"at":${Date.now()}}\n`;
    },
  };
}

export function parseEntry(bytes: Buffer): StoredEntry {
  const entry = parse(bytes) as StoredEntry;
  if (entry?.type === 'part') {
    if (typeof entry.key === 'string' && entry.value !== undefined) return entry;
    throw new Error('A part needs a key and a value.');
  }
  const isAllBulk = entry?.type === 'step' || entry?.type === 'trace';
  return isAllBulk && entry.packed !== undefined ? entry : checkEntry(entry);
}

export async function unpackEntry(stored: StoredEntry, readPart: PartReader): Promise<StoredEntry> {
  if (stored.type === 'part' || stored.packed === undefined) return stored;
  return checkEntry(withBulk(stored, await unpack(stored.packed, readPart)) as Entry);
}

function splitOffBulk(entry: Entry): [rest: object, bulk?: object] {
  switch (entry.type) {
    case 'message': {
      const { message } = entry;
      if (message.role !== 'user') return [entry];
      return [withBulk(entry, undefined), message.intermediateTrace];
    }
    case 'step':
      return [withBulk(entry, undefined), entry.record];
    case 'trace':
      return [withBulk(entry, undefined), entry.trace];
    case 'pause':
      return [withBulk(entry, { id: entry.checkpoint.id }), entry.checkpoint];
    case 'claim':
      return [entry];
  }
}

function withBulk(entry: Entry, bulk: unknown): object {
  switch (entry.type) {
    case 'message':
      return { ...entry, message: { ...entry.message, intermediateTrace: bulk } };
    case 'step':
      return { ...entry, record: bulk };
    case 'trace':
      return { ...entry, trace: bulk };
    case 'pause':
      return { ...entry, checkpoint: bulk };
    case 'claim':
      return entry;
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

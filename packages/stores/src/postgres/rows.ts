import { type Checkpoint, sizeOf, traceOf } from '../../../agent/src';
import { type Message, messageOf, preview, remember } from '../../../core/src';
import { checkPause, checkStoredMessage } from '../shared/checks';
import { StoreError } from '../shared/errors';
import { keyOf } from '../shared/key';
import { pack, unpack } from '../shared/parts';
import type { StoredMessage } from '../shared/steps';

/** A reading gives each step and part as a row of its own, since a row's text has a size limit. */
export interface Row {
  kind: 'message' | 'step' | 'pause' | 'part';
  /** A step has its message's. */
  key: string;
  body: string;
  trace: string | null;
  /** Who holds the conversation's lock, if its lease has not run out. */
  holder: string | null;
}

/**
 * A trace, a step or a pause, as the JSON for its column and its parts, one on each line after its
 * key. A packed value stands in a list, which no plain one is.
 */
export function bulkColumns(bulk: object | undefined): [json: string | null, parts: Buffer] {
  const packed = bulk && pack(bulk);
  const lines = Array.from(packed?.parts ?? [], ([key, json]) => Buffer.from(`${key}${json}\n`));
  return [packed ? `[${packed.json}]` : (JSON.stringify(bulk) ?? null), Buffer.concat(lines)];
}

/** The key, trace, parts, role, chars and body. The trace is apart, to be replaced alone. */
export function messageColumns(given: Message): unknown[] {
  const message = checkStoredMessage(given, 'A message');
  const trace = traceOf(message);
  const body = JSON.stringify(trace ? { ...message, intermediateTrace: undefined } : message);
  return [keyOf(message.id), ...bulkColumns(trace), message.role, sizeOf(message), body];
}

export function parseMessages(conversationId: string, rows: Row[]): Promise<StoredMessage[]> {
  return asDamage(conversationId, async () => {
    const parseBulk = bulkParser(rows);
    const steps = new Map<string, Message[]>();
    const stepsOf = (key: string) => remember(steps, key, () => []);
    const found: StoredMessage[] = [];
    for (const { kind, key, body, trace } of rows) {
      if (kind === 'step') {
        stepsOf(key).push(checkStoredMessage((await parseBulk(body)) as Message, 'A step'));
      } else if (kind === 'message') {
        const message = JSON.parse(body) as Message;
        if (trace !== null) Object.assign(message, { intermediateTrace: await parseBulk(trace) });
        found.push({ message: checkStoredMessage(message, 'A message'), steps: stepsOf(key) });
      }
    }
    return found;
  });
}

export function parsePause(conversationId: string, rows: Row[]): Promise<Checkpoint | undefined> {
  return asDamage(conversationId, async () => {
    const row = rows.find(({ kind }) => kind === 'pause');
    return row && checkPause((await bulkParser(rows)(row.body)) as Checkpoint);
  });
}

function bulkParser(rows: Row[]): (json: string) => unknown {
  const parts = new Map(
    rows.flatMap(({ kind, key, body }) => (kind === 'part' ? [[key, body]] : [])),
  );
  const readPart = (key: string): unknown => parts.get(key) && JSON.parse(parts.get(key) as string);
  return (json) => {
    const value: unknown = JSON.parse(json);
    return Array.isArray(value) ? unpack(value[0], readPart) : value;
  };
}

function asDamage<T>(conversationId: string, read: () => Promise<T>): Promise<T> {
  return read().catch((cause: unknown) => {
    const which = `${preview(conversationId)} (key ${keyOf(conversationId)})`;
    const message = `A row of the conversation ${which} is damaged. ${messageOf(cause)}`;
    throw new StoreError('damaged', message, { cause });
  });
}

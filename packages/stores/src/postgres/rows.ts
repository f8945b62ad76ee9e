import { type Checkpoint, sizeOf } from '../../../agent/src';
import { type Message, messageOf, preview } from '../../../core/src';
import { checkPause, checkStoredMessage } from '../shared/checks';
import { StoreError } from '../shared/errors';
import { keyOf } from '../shared/key';
import type { StoredMessage } from '../shared/steps';

export interface MessageRow {
  body: string;
  trace: string | null;
  steps: string | null;
  /** Who holds the conversation's lock, if its lease has not run out. */
  holder: string | null;
}

/** The key, role, chars, body and trace. The trace is apart, so that it can be replaced alone. */
export function messageColumns(given: Message): unknown[] {
  const message = checkStoredMessage(given, 'A message');
  const trace = message.role === 'user' ? message.intermediateTrace : undefined;
  const body = JSON.stringify(trace ? { ...message, intermediateTrace: undefined } : message);
  return [keyOf(message.id), message.role, sizeOf(message), body, JSON.stringify(trace) ?? null];
}

export function parseMessage(conversationId: string, row: MessageRow): StoredMessage {
  return asDamage(conversationId, () => {
    const body = JSON.parse(row.body) as Message;
    if (row.trace !== null) Object.assign(body, { intermediateTrace: JSON.parse(row.trace) });
    const steps = JSON.parse(row.steps ?? '[]') as Message[];
    return {
      message: checkStoredMessage(body, 'A message'),
      steps: steps.map((step) => checkStoredMessage(step, 'A step')),
    };
  });
}

export function parsePause(conversationId: string, text: string): Checkpoint {
  return asDamage(conversationId, () => checkPause(JSON.parse(text) as Checkpoint));
}

function asDamage<T>(conversationId: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    const which = `${preview(conversationId)} (key ${keyOf(conversationId)})`;
    const message = `A row of the conversation ${which} is damaged. ${messageOf(cause)}`;
    throw new StoreError('damaged', message, { cause });
  }
}

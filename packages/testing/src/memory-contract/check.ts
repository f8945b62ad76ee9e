import { deepStrictEqual } from 'node:assert';
import type { Checkpoint, Memory } from '../../../agent/src';
import { emptyTrace, type IntermediateTrace, type Message } from '../../../core/src';

export type OptionalMethod = Exclude<keyof Memory, 'commitMessage' | 'recall'>;

/** One rule of the contract. `id` names a conversation that nothing else uses. */
export interface Check {
  rule: string;
  needs?: OptionalMethod[];
  run(memory: Required<Memory>, id: string): Promise<void>;
}

/** Compares as JSON, so that neither the order of keys nor an `undefined` member matters. */
export function same(actual: unknown, expected: unknown): void {
  const [got, wanted] = JSON.parse(JSON.stringify([actual, expected])) as unknown[];
  deepStrictEqual(got, wanted);
}

export async function idsIn(memory: Memory, id: string, maxChars?: number): Promise<string[]> {
  return (await memory.recall(id, { maxChars })).map((message) => message.id);
}

export async function firstTrace(memory: Memory, id: string): Promise<IntermediateTrace> {
  const [message] = await memory.recall(id);
  if (message?.role === 'user') return message.intermediateTrace;
  throw new Error('recall did not give the user message that was committed first.');
}

const createdAt = 1_700_000_000_000;

export function user(id: string, content = id, intermediateTrace = emptyTrace()): Message {
  return { id, role: 'user', content, createdAt, intermediateTrace };
}

export function answer(id: string, content = id): Message {
  return { id, role: 'assistant', content, createdAt };
}

export function asking(id: string, ...callIds: string[]): Message {
  const toolCalls = callIds.map((callId) => ({ id: callId, name: 'look_up', arguments: '{"a":' }));
  return { id, role: 'assistant', content: '', createdAt, toolCalls };
}

export function result(toolCallId: string, content = 'found'): Message {
  return { id: `result_${toolCallId}`, role: 'tool', toolCallId, content, createdAt };
}

export function traceWith(...records: Message[]): IntermediateTrace {
  return { ...emptyTrace(), records };
}

export function pause(id: string, args: unknown = {}): Checkpoint {
  return {
    version: 1,
    id,
    pending: [{ callId: 'c1', toolName: 'refund', arguments: args }],
    input: user('u1'),
    conversation: [],
    additionalInfo: [],
    run: { kind: 'chain', name: 'desk', spanId: '0123456789abcdef' },
  };
}

import { type AssistantMessage, type ModelReply, newMessageId } from '../../../core/src';
import type { CallIds } from '../trace/call-ids';

/** A model's reply as the loop acts on it. */
export interface Reply {
  message: AssistantMessage;
  text: string;
  finish: NonNullable<ModelReply['finish']>;
}

/** Deeper than any limit on arguments should be, and safe to copy and to store. */
const STORABLE_DEPTH = 256;

export function readReply(reply: ModelReply, ids: CallIds): Reply {
  const { text, toolCalls, providerData } = reply;
  const id = newMessageId();
  const content = text ?? '';
  const createdAt = Date.now();
  const calls = toolCalls?.map((call) => ({
    id: ids.claim(call?.id),
    name: String(call?.name ?? ''),
    arguments: storable(call?.arguments ?? {}),
  }));
  const message: AssistantMessage = calls?.length
    ? { id, role: 'assistant', content, createdAt, toolCalls: calls }
    : { id, role: 'assistant', content, createdAt };
  if (providerData !== undefined) message.providerData = providerData;
  return { message, text: content, finish: reply.finish ?? 'stop' };
}

/** Arguments that no store could keep become text, which the call then refuses as any other. */
function storable(args: unknown): unknown {
  if (isShallowJson(args, STORABLE_DEPTH)) return args;
  try {
    return JSON.stringify(args);
  } catch {
    return 'Arguments that cannot be written as JSON.';
  }
}

function isShallowJson(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'bigint';
  return levels > 0 && Object.values(value).every((child) => isShallowJson(child, levels - 1));
}

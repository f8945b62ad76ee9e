import { type ModelReply, preview } from '../../../core/src';

const FINISHES: unknown[] = ['stop', 'length', 'refused'];

export function checkReply(reply: ModelReply): ModelReply {
  const isReply =
    typeof reply === 'object' &&
    reply !== null &&
    typeof (reply.text ?? '') === 'string' &&
    Array.isArray(reply.toolCalls ?? []);
  if (!isReply) {
    throw new TypeError(
      `A model must resolve to { text?, toolCalls? }, but gave ${preview(reply)}.`,
    );
  }
  // A vendor's own word might mean "cut off", so it is not guessed at.
  if (FINISHES.includes(reply.finish ?? 'stop')) return reply;
  throw new TypeError(
    `A model's finish must be ${FINISHES.join(', ')} or absent, but is ${preview(reply.finish)}.`,
  );
}

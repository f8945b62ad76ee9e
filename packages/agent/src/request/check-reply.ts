import { type ModelReply, preview, type Usage } from '../../../core/src';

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
  if (FINISHES.includes(reply.finish ?? 'stop')) return withSoundUsage(reply);
  throw new TypeError(
    `A model's finish must be ${FINISHES.join(', ')} or absent, but is ${preview(reply.finish)}.`,
  );
}

const isCount = (count: unknown) => Number.isFinite(count) && (count as number) >= 0;

function withSoundUsage(reply: ModelReply): ModelReply {
  const usage = reply.usage && soundUsage(reply.usage);
  return usage === reply.usage ? reply : { ...reply, usage };
}

/** One `NaN` in a sum would switch a budget off for the rest of the run, so it is left out. */
export function soundUsage(usage: Partial<Usage> = {}): Partial<Usage> {
  const { inputTokens, outputTokens, cachedInputTokens = 0 } = usage;
  if (isCount(inputTokens) && isCount(outputTokens) && isCount(cachedInputTokens)) return usage;
  return Object.fromEntries(Object.entries(usage).filter(([, count]) => isCount(count)));
}

import type { Model, ModelReply, ModelRequest } from '../../../core/src';

/** Gives every adapter the same handling of aborts and stop strings. */
export function createModel(
  identity: Omit<Model, 'generate'>,
  generate: (request: ModelRequest) => Promise<ModelReply>,
): Model {
  return {
    ...identity,
    async generate(request) {
      const { signal } = request;
      signal.throwIfAborted();
      // Clients leave listeners on the signal that they are given, and a run's signal lives long.
      const controller = new AbortController();
      const abort = () => controller.abort();
      signal.addEventListener('abort', abort);
      try {
        return endAtStop(await generate({ ...request, signal: controller.signal }), request.stop);
      } catch (error) {
        // A stream that is still open would go on being paid for.
        abort();
        // One client ends an aborted stream quietly, and each has its own error for an abort.
        signal.throwIfAborted();
        throw error;
      } finally {
        signal.removeEventListener('abort', abort);
      }
    },
  };
}

/** Not every API or model takes stop strings, and those that do take only a few. */
function endAtStop(reply: ModelReply, stops: readonly string[] = []): ModelReply {
  const { text = '' } = reply;
  const ends = stops.map((stop) => (stop ? text.indexOf(stop) : -1)).filter((end) => end >= 0);
  if (ends.length === 0) return reply;
  const finish = reply.finish === 'length' && !reply.toolCalls?.length ? 'stop' : reply.finish;
  return { ...reply, text: text.slice(0, Math.min(...ends)), finish };
}

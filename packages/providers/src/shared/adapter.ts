import type { Model, ModelReply, ModelRequest, Usage } from '../../../core/src';
import { fileFilter, type ReadsFile } from './files';
import { adviseIfTooLong } from './too-long';

/** A request as an adapter gets it. */
export interface Attempt extends ModelRequest {
  /** Takes the tokens used so far, as soon as they are known, since the reply may yet fail. */
  noteUsage(usage: Usage | undefined): void;
}

/** Gives every adapter the same handling of aborts, failures, stop strings and files. */
export function createModel(
  identity: Omit<Model, 'generate'>,
  generate: (request: Attempt) => Promise<ModelReply>,
  readsFile: ReadsFile = () => false,
): Model {
  const withReadableFiles = fileFilter(identity.modelId, readsFile);
  return {
    ...identity,
    async generate(request) {
      const { signal } = request;
      signal.throwIfAborted();
      // Clients leave listeners on the signal that they are given, and a run's signal lives long.
      const controller = new AbortController();
      const abort = () => controller.abort();
      signal.addEventListener('abort', abort);
      let used: Usage | undefined;
      const noteUsage: Attempt['noteUsage'] = (usage) => void (used = usage ?? used);
      try {
        const messages = withReadableFiles(request);
        const reply = await generate({
          ...request,
          messages,
          signal: controller.signal,
          noteUsage,
        });
        return endAtStop(reply, request.stop);
      } catch (error) {
        // A stream that is still open would go on being paid for.
        abort();
        if (used) request.onFailedUsage?.(used);
        // One client ends an aborted stream quietly, and each has its own error for an abort.
        signal.throwIfAborted();
        adviseIfTooLong(error);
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

import {
  callsOf,
  foldSteps,
  outcomeOf,
  setOutcome,
  spareOn,
  unknownResult,
} from '../../../agent/src';
import type { IntermediateTrace, Message } from '../../../core/src';
import type { FileMemory } from '../../../stores/src/file';

/** A conversation at one moment. */
export interface Reading {
  messages: readonly Message[];
  /** The user message whose run is under way. */
  runningId?: string | undefined;
}

export function readingOf({ stored, isRunning }: Awaited<ReturnType<FileMemory['peek']>>): Reading {
  const turns = stored.filter(({ message }) => message.role === 'user');
  const last = stored.at(-1)?.message;
  const hasJustBegun = last?.role === 'user' && !outcomeOf(last.intermediateTrace);
  const running = isRunning
    ? (turns.findLast(({ steps }) => steps.length > 0)?.message ??
      (hasJustBegun ? last : undefined))
    : undefined;
  const messages = stored.map(({ message, steps }) => {
    if (message.role !== 'user' || steps.length === 0) return message;
    const fold = message === running ? withLiveSteps : foldSteps;
    return { ...message, intermediateTrace: fold(message.intermediateTrace, steps) };
  });
  return { messages, runningId: running?.id };
}

/** Unlike `foldSteps`, it closes no call: one that is under way has no result. */
function withLiveSteps(trace: IntermediateTrace, steps: Message[]): IntermediateTrace {
  const work = steps.filter((step) => spareOn(step) === undefined);
  const known = new Set(trace.records.map(({ id }) => id));
  const results = new Map<string, Message>();
  for (const record of [...trace.records, ...work]) {
    if (record.role === 'tool') results.set(record.toolCallId, record);
  }

  const asked = [...trace.records, ...work.filter(({ id }) => !known.has(id))];
  const records = asked.flatMap((record) => {
    if (record.role === 'tool') return [];
    const answers = callsOf(record).flatMap(({ id }) => {
      const result = results.get(id);
      // A resumed call is stored as "outcome unknown" just before it starts.
      const hasOnlyStarted = result?.id === unknownResult(record, id).id;
      return result && (!hasOnlyStarted || known.has(result.id)) ? result : [];
    });
    return [record, ...answers];
  });
  const live = { view: trace.view, records };
  setOutcome(live, outcomeOf(foldSteps(trace, steps)));
  return live;
}

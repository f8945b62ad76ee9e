import { type IntermediateTrace, type Logger, type Message, preview } from '../../../core/src';
import { type Checkpoint, CHECKPOINT_VERSION } from '../run/checkpoint';
import type { PendingCall } from '../run/decisions';
import { isPlaceholder } from '../trace/pending';
import { traceOf } from '../trace/record';
import type { Memory } from './memory';

/*
 * A stored pause is open only while the conversation agrees with it: no user message has come
 * since, and its calls still have their placeholders in the trace. So whichever write of a new turn
 * or of a resume lands first closes it, and no later write or crash opens it again.
 *
 * While a pause is on its way into the store or out of it, a spare copy rides on a placeholder. If
 * the process dies just then, the next holder of the lock finds the pause there.
 */

/** A checkpoint as a brain stores it. Its `pending` has the ids that were shown. */
export interface Pause extends Checkpoint {
  /** The conversation's last user message when it paused. The first release did not note it. */
  lastUserId?: string | null;
  /** For each call that was shown under another id: that id, and its own. */
  aliases?: [shown: string, own: string][];
}

const SPARE = '__pause';

export function ownIdOf(pause: Pause, shownId: string): string {
  return pause.aliases?.find(([shown]) => shown === shownId)?.[1] ?? shownId;
}

export function lastUserIdIn(messages: readonly Message[]): string | null {
  return messages.findLast(({ role }) => role === 'user')?.id ?? null;
}

/** `messages` is the end of the conversation, from the pause's input or earlier. */
export function findOpenPause(
  memory: Memory,
  stored: Pause | undefined,
  messages: readonly Message[],
): Pause | undefined {
  const isOpen = (pause: Pause) =>
    !isDamaged(pause) &&
    !isOvertaken(pause, messages) &&
    (!memory.updateMessageTrace || stillWaits(pause, messages));
  return pausesIn(stored, messages).find(isOpen);
}

/** The pause that would be open, if its list of calls could be read. */
export function findDamagedPause(
  stored: Pause | undefined,
  messages: readonly Message[],
): Pause | undefined {
  const isLost = (pause: Pause) => isDamaged(pause) && !isOvertaken(pause, messages);
  return pausesIn(stored, messages).find(isLost);
}

export function warnOfDamagedPause(logger: Logger, conversationId: string): void {
  logger.warn(
    `The conversation ${preview(conversationId)} has a pause whose list of calls is damaged, so ` +
      `it cannot be resumed. Those calls have not run, and a new turn denies them.`,
  );
}

/**
 * Takes no lock, and writes nothing. With `maxChars` it is quicker, but misses the spare copy on an
 * old message that was sent again.
 */
export async function pendingIn(
  memory: Memory,
  conversationId: string,
  { maxChars, logger }: { maxChars?: number; logger?: Logger },
): Promise<PendingCall[]> {
  if (!memory.loadPause) return [];
  const stored = await memory.loadPause(conversationId);
  const messages = await memory.recall(conversationId, stored ? {} : { maxChars });
  if (logger && findDamagedPause(stored, messages)) warnOfDamagedPause(logger, conversationId);
  return findOpenPause(memory, stored, messages)?.pending ?? [];
}

function pausesIn(stored: Pause | undefined, messages: readonly Message[]): Pause[] {
  return stored ? [stored] : messages.flatMap(sparesIn);
}

/** Nobody can decide on calls that cannot be named, and the conversation must go on. */
function isDamaged({ version, pending }: Pause): boolean {
  const isNamed = (call: PendingCall | null) =>
    typeof call?.callId === 'string' && typeof call.toolName === 'string';
  const isWhole = Array.isArray(pending) && pending.length > 0 && pending.every(isNamed);
  return version === CHECKPOINT_VERSION && !isWhole;
}

function isOvertaken({ lastUserId, input }: Pause, messages: readonly Message[]): boolean {
  if (lastUserId !== undefined) return lastUserId !== lastUserIdIn(messages);
  // That release closed a pause before the next turn ran, so only a turn that never began can follow.
  const last = messages.at(-1);
  return last?.role === 'user' && last.id !== input?.id && !traceOf(last)?.records?.length;
}

function stillWaits(pause: Pause, messages: readonly Message[]): boolean {
  const input = messages.find(({ id }) => id === pause.input?.id);
  const records = input && traceOf(input)?.records;
  if (!records) return true;
  const waiting = new Set(records.filter(isPlaceholder).map(({ toolCallId }) => toolCallId));
  return pause.pending.every(({ callId }) => waiting.has(ownIdOf(pause, callId)));
}

function sparesIn(message: Message): Pause[] {
  const trace = traceOf(message);
  const spare = trace?.records?.map(spareOn).find(Boolean);
  if (!trace || !spare) return [];
  const input = { ...spare.input, intermediateTrace: withoutSpare(trace) };
  return [{ ...spare, input }];
}

/** `null` on a step that takes the spare copy back. */
export function spareOn(record: Message): Pause | null | undefined {
  return record.additionalKwargs?.[SPARE] as Pause | null | undefined;
}

/** The trace's first placeholder, carrying the pause. The pause needs no copy of that trace. */
export function carrierOf(trace: IntermediateTrace, pause: Pause | null): Message | undefined {
  const record = trace.records.find(isPlaceholder);
  const spare = pause && { ...pause, input: { ...pause.input, intermediateTrace: undefined } };
  return record && { ...record, additionalKwargs: { ...record.additionalKwargs, [SPARE]: spare } };
}

/** A carrier whose call has since been answered changes nothing. */
export function withSpare(trace: IntermediateTrace, carrier: Message | undefined) {
  const { records } = withoutSpare(trace);
  if (!carrier || !spareOn(carrier)) return { ...trace, records };
  const isCarrier = (record: Message) => record.id === carrier.id && isPlaceholder(record);
  return { ...trace, records: records.map((record) => (isCarrier(record) ? carrier : record)) };
}

/** The same trace, if it has none. */
export function withoutSpare(trace: IntermediateTrace): IntermediateTrace {
  if (!trace.records.some(spareOn)) return trace;
  const records = trace.records.map((record) => {
    const { [SPARE]: spare, ...additionalKwargs } = record.additionalKwargs ?? {};
    return spare ? { ...record, additionalKwargs } : record;
  });
  return { ...trace, records };
}

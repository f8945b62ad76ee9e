import { type Message, randomHex } from '../../../core/src';
import type { Checkpoint } from '../run/checkpoint';
import type { Decisions } from '../run/decisions';
import type { RunEvent } from '../run/events';
import { callsOf, traceOf } from '../trace/record';
import { ownIdOf, type Pause } from './pause';

/*
 * A decision names its call by an id, so no id may be shown for approval twice in a conversation.
 * A run keeps its ids apart from those that it was given, but it may not have been given them all.
 * A pending call whose id may have been shown before is shown under a new one.
 */

export interface Resumed {
  pause: Pause;
  decisions: Decisions;
}

export function callIdsIn(messages: readonly Message[]): Set<string> {
  const all = messages.flatMap((message) => [message, ...(traceOf(message)?.records ?? [])]);
  return new Set(all.flatMap(callsOf).map(({ id }) => id));
}

export function withAliases(
  checkpoint: Checkpoint,
  mayHaveBeenShown: (callId: string) => boolean,
  resumed: Resumed | undefined,
): Pause {
  const earlier = new Map(
    resumed?.pause.pending.map(({ callId }) => [ownIdOf(resumed.pause, callId), callId]),
  );
  const shownIdOf = (own: string) => {
    const shown = earlier.get(own);
    // A call that was decided and asks again is a new question.
    const isSpent =
      shown === undefined ? mayHaveBeenShown(own) : Object.hasOwn(resumed?.decisions ?? {}, shown);
    return isSpent ? `${own}_${randomHex(6)}` : (shown ?? own);
  };
  const aliases: Pause['aliases'] = [];
  const pending = checkpoint.pending.map((call) => {
    const callId = shownIdOf(call.callId);
    if (callId !== call.callId) aliases.push([callId, call.callId]);
    return { ...call, callId };
  });
  return aliases.length > 0 ? { ...checkpoint, pending, aliases } : checkpoint;
}

/** An event, under the id that this pause shows its call by. */
export function asShown(event: RunEvent, pause: Pause | undefined): RunEvent {
  if (!('callId' in event)) return event;
  const [callId] = pause?.aliases?.find(([, own]) => own === event.callId) ?? [];
  return callId === undefined ? event : { ...event, callId, ownCallId: event.callId };
}

/** The checkpoint and the decisions as the run knows them. */
export function withoutAliases({ pause, decisions }: Resumed) {
  const pending = pause.pending.map((call) => ({ ...call, callId: ownIdOf(pause, call.callId) }));
  const decided = Object.entries(decisions).map(([id, one]) => [ownIdOf(pause, id), one] as const);
  return { checkpoint: { ...pause, pending }, decisions: Object.fromEntries(decided) };
}

import type { IntermediateTrace, Message } from '../../../core/src';
import { addUsage, noUsage } from '../run/result';
import { denyPending, isPlaceholder, UNDECIDED } from '../trace/pending';
import { callsOf, metaOf, unknownResult, withState } from '../trace/record';
import {
  outcomeOf,
  setOutcome,
  thinksOn,
  type TurnOutcome,
  withoutThinks,
} from '../trace/turn-outcome';
import { spareOn, withoutSpare, withSpare } from './pause';

/**
 * The trace that a run would have left, rebuilt from the steps that it saved before it died. Its
 * records are `aborted`, and a call with no result is closed as "outcome unknown".
 */
export function foldSteps(trace: IntermediateTrace, steps: readonly Message[]): IntermediateTrace {
  if (steps.length === 0) return { ...trace, records: [...trace.records] };
  const work = steps.filter((step) => spareOn(step) === undefined);
  // A run that only got as far as claiming its pause leaves that pause open.
  if (work.length === 0) return withSpare(trace, steps.at(-1));
  const folded = foldWork(withoutSpare(trace), work.map(withoutThinks));
  setOutcome(folded, crashOf(outcomeOf(trace), work));
  return folded;
}

/** Steps that an earlier release saved say nothing of the turn. */
function crashOf(earlier: TurnOutcome | undefined, steps: readonly Message[]) {
  const thinks = steps.flatMap(thinksOn);
  if (!earlier && thinks.length === 0) return undefined;
  const usage = [earlier, ...thinks].reduce((sum, one) => addUsage(sum, one?.usage), noUsage());
  const chain = metaOf(steps.at(-1) as Message).chain_name;
  return {
    state: 'crashed' as const,
    chain,
    usage,
    thinks: [...(earlier?.thinks ?? []), ...thinks],
    ...(earlier?.failures && { failures: earlier.failures }),
  };
}

function foldWork(trace: IntermediateTrace, steps: readonly Message[]): IntermediateTrace {
  const results = new Map<string, Message>();
  for (const step of steps) {
    if (step.role === 'tool') results.set(step.toolCallId, withState(step, 'aborted'));
  }
  // A resumed run answers calls that its pause had already put in the trace.
  const records = trace.records.map(
    (record) => (isPlaceholder(record) && results.get(record.toolCallId)) || record,
  );
  const known = new Set(records.map(({ id }) => id));

  for (const step of steps) {
    if (step.role === 'tool' || known.has(step.id)) continue;
    known.add(step.id);
    const asked = withState(step, 'aborted');
    records.push(asked);
    for (const { id } of callsOf(asked)) records.push(results.get(id) ?? closeOpenCall(asked, id));
  }

  const folded = { ...trace, records: records.map(endPause) };
  denyPending(folded, UNDECIDED);
  return folded;
}

/** Steps after a pause mean that it was claimed, so nothing is paused any more. */
function endPause(record: Message): Message {
  return metaOf(record).state === 'paused' ? withState(record, 'aborted') : record;
}

function closeOpenCall(asked: Message, callId: string): Message {
  const result = unknownResult(asked, callId);
  return { ...result, additionalKwargs: { ...asked.additionalKwargs, ...result.additionalKwargs } };
}

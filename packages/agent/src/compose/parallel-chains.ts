import {
  cloneJson,
  lazy,
  type Message,
  type TraceView,
  warnOfUnknownOptions,
} from '../../../core/src';
import { misplaced, type SavedRun } from '../run/checkpoint';
import {
  addUsage,
  answered,
  codeOf,
  noUsage,
  type Outcome,
  type RunState,
  toResult,
} from '../run/result';
import type { PausedChild } from '../run/runnable';
import type { RunScope } from '../run/scope';
import type { RunSpan } from '../run/span';
import { storedMessage, wordedFailures } from '../run/stored-cause';
import { toExchanges, traceOf } from '../trace/record';
import { forkRecords } from '../trace/trace-index';
import { ChainGroup, CONTAINER_OPTIONS, type ContainerOptions } from './chain-group';

/** A child at the time of a pause: paused itself, or ended. */
interface SavedBranch {
  recordIds: string[];
  paused?: SavedRun | undefined;
  ended?: Pick<Outcome, 'state' | 'output' | 'value' | 'stoppedBy'> & {
    error?: string | undefined;
    errorCode?: string | undefined;
    isWorded?: boolean | undefined;
  };
}

interface SavedParallel extends SavedRun {
  branches: SavedBranch[];
}

interface Branch {
  outcome: Outcome;
  records: Message[];
  view?: TraceView | undefined;
}

/** The whole takes the first of these that any child has. */
const PRECEDENCE: RunState[] = ['aborted', 'paused', 'failed'];

/**
 * Runs chains at once on the same input. None sees another's work until all have ended. It succeeds
 * if all do. Its `output` joins theirs, and `results` has each one's, in declared order.
 */
export class ParallelChains<Deps = unknown> extends ChainGroup<Deps> {
  constructor(options: ContainerOptions<Deps>) {
    super('parallel', options);
    if (new.target !== ParallelChains) return;
    warnOfUnknownOptions('ParallelChains', options, CONTAINER_OPTIONS);
  }

  /** @internal */
  protected pausedChildren(saved: SavedRun): PausedChild[] {
    const { branches } = saved as SavedParallel;
    if (branches.length !== this.chains.length)
      throw misplaced(saved, 'its number of chains differs');
    return this.chains.flatMap((chain, index): PausedChild[] => {
      const paused = branches[index]?.paused;
      return paused ? [[chain, paused]] : [];
    });
  }

  /** @internal */
  protected async perform(
    input: Message,
    scope: RunScope,
    span: RunSpan,
    savedRun: SavedRun | undefined,
  ): Promise<Outcome> {
    const saved = (savedRun as SavedParallel | undefined)?.branches;
    const trace = traceOf(input);
    // A pause merged the children's records. Each takes its own back, to stay apart again.
    const owners = new Map(saved?.flatMap((one) => one.recordIds.map((id) => [id, one] as const)));
    const ownedBy = (owner?: SavedBranch) =>
      trace?.records.filter(({ id }) => owners.get(id) === owner) ?? [];
    const before = saved ? ownedBy(undefined) : (trace?.records ?? []);

    const branches = await Promise.all(
      this.chains.map(async (chain, index): Promise<Branch> => {
        const earlier = saved?.[index];
        const own = earlier ? ownedBy(earlier) : [];
        if (earlier?.ended) return { outcome: restore(earlier.ended, input, own), records: own };
        const { records: copy, release } = forkRecords(before);
        for (const record of own) copy.push(record);
        const fork = trace && { records: copy, view: cloneJson(trace.view) };
        const given = fork ? { ...input, intermediateTrace: fork } : input;
        const outcome = await chain.execute(given, scope, span, earlier?.paused);
        const records = fork?.records.slice(before.length) ?? [];
        release();
        return { outcome: { ...outcome, input }, records, view: fork?.view };
      }),
    );

    if (trace) {
      if (saved) trace.records = before;
      widen(trace.view, branches);
      for (const record of byTime(branches.map(({ records }) => records)))
        trace.records.push(record);
    }
    return this.#combine(branches, input, span);
  }

  #combine(branches: Branch[], input: Message, span: RunSpan): Outcome {
    const outcomes = branches.map(({ outcome }) => outcome);
    const state = PRECEDENCE.find((one) => outcomes.some((o) => o.state === one)) ?? 'succeeded';
    const whole: Outcome = {
      state,
      input,
      intermediateMsgs: byTime(outcomes.map(({ intermediateMsgs }) => intermediateMsgs)),
      usage: outcomes.reduce((total, { usage }) => addUsage(total, usage), noUsage()),
      results: outcomes.map((one) => toResult(state === 'aborted' ? abandoned(one) : one)),
    };
    if (state === 'failed') whole.error = outcomes.find(({ error }) => error)?.error;
    if (state === 'succeeded') {
      Object.assign(whole, answered(outcomes.map(({ output }) => output).join('\n\n')));
      if (outcomes.some(({ truncated }) => truncated)) whole.truncated = true;
    }
    if (state === 'paused') {
      const { kind, name } = this;
      const kept = branches.map((branch) => save(branch, span));
      const saved: SavedParallel = { kind, name, spanId: span.id, branches: kept };
      whole.pending = outcomes.flatMap(({ pending = [] }) => pending);
      whole.saved = saved;
    }
    return whole;
  }
}

/** Gives the shared view all that any child expanded in its own copy. */
function widen(shared: TraceView, branches: Branch[]): void {
  const views = branches.flatMap(({ view }) => view ?? []);
  shared.mode = views.findLast(({ mode }) => mode !== shared.mode)?.mode ?? shared.mode;
  shared.chars = Math.max(shared.chars, ...views.map(({ chars }) => chars));
  shared.spanIds = [...new Set([shared, ...views].flatMap(({ spanIds }) => spanIds))];
}

/** A child's pause cannot outlast an abort of the whole. */
function abandoned({ pending, ...outcome }: Outcome): Outcome {
  return pending ? { ...outcome, state: 'aborted' } : outcome;
}

function save({ outcome, records }: Branch, span: RunSpan): SavedBranch {
  const recordIds = records.map(({ id }) => id);
  const { saved, state, output, storedValue: value, stoppedBy, error } = outcome;
  if (saved) return { recordIds, paused: saved };
  const cause = error && savedCause(error, span);
  return { recordIds, ended: { state, output, value, stoppedBy, ...cause } };
}

/** The planner hears of the failure only after the pause, which must not hold what it would hide. */
function savedCause(error: Error, { formatError }: RunSpan) {
  if (wordedFailures.has(error)) return { error: error.message, isWorded: true };
  if (formatError) return { error: formatError(error), isWorded: true };
  return { error: storedMessage(error), errorCode: codeOf(error) };
}

function restore(
  ended: NonNullable<SavedBranch['ended']>,
  input: Message,
  own: Message[],
): Outcome {
  const { error: message, errorCode: code, isWorded, ...ending } = ended;
  const error =
    message === undefined ? undefined : Object.assign(new Error(message), code && { code });
  if (error && isWorded) wordedFailures.add(error);
  return {
    ...ending,
    storedValue: ending.value,
    error,
    input,
    intermediateMsgs: own,
    usage: noUsage(),
  };
}

const idOrder = lazy(() => new Intl.Collator('en', { numeric: true }));

/** Merges whole exchanges by when each began. Ids count upwards, which settles a tie. */
function byTime(lists: Message[][]): Message[] {
  const exchanges = lists.flatMap(toExchanges) as [Message, ...Message[]][];
  return exchanges
    .sort(([a], [b]) => a.createdAt - b.createdAt || idOrder().compare(a.id, b.id))
    .flat();
}

import {
  type Content,
  isContent,
  isRecord,
  isThenable,
  type Message,
  preview,
  sleep,
} from '../../../core/src';
import { orAbort } from '../run/abort';
import { isJson, misplaced, type SavedRun } from '../run/checkpoint';
import { childInput } from '../run/children';
import {
  addUsage,
  answered,
  type Ending,
  endingFrom,
  noUsage,
  type Outcome,
  type RunResult,
  toResult,
} from '../run/result';
import type { PausedChild, Runnable } from '../run/runnable';
import type { RunScope } from '../run/scope';
import type { RunSpan } from '../run/span';
import { ChainGroup, type ContainerOptions } from './chain-group';

/** Where a container's run stands. */
export interface ContainerStep<Deps = unknown, State = unknown> {
  /** How many children have run. */
  index: number;
  /** The container's own input. */
  input: Message;
  /** The child that has just succeeded or failed, and its result. */
  last: (RunResult & { chain: Runnable<Deps> }) | undefined;
  /** The latest that a move gave. */
  state: State | undefined;
  deps: Deps;
  signal: AbortSignal;
}

/** Run a child, answer, or with `undefined`, end as the last child did. */
export type ContainerMove<Deps = unknown, State = unknown> =
  | {
      /** One of the container's `chains`. */
      chain: Runnable<Deps>;
      /** By default, the container's own. */
      input?: Content | undefined;
      /** Plain JSON, which outlasts a pause. */
      state?: State | undefined;
    }
  | { output: string }
  | undefined;

/** A child's run, as JSON. A field that a sequence has no need of is left out of its checkpoint. */
interface ChildRun {
  index: number;
  /** The child's place in `chains`, if that is not `index`. */
  position?: number | undefined;
  task: Content;
  /** The first child was given a task, and not the container's own input. */
  hasOwnTask?: true | undefined;
  state?: unknown;
}

const MOVES_PER_TURN = 256;

type SavedContainer = SavedRun & ChildRun & { child: SavedRun };

/**
 * Runs its chains one at a time, as `nextMove` chooses. Pauses, streaming, usage, aborts and the
 * trace are taken care of.
 *
 * `nextMove` may be async, and one that throws fails the run. A child that pauses or is aborted
 * does the same to the container. After a resume that child goes on, and `nextMove` is not asked
 * for that step again. The result is `truncated` if any child's was. To run several chains at once,
 * make one child a `ParallelChains`.
 */
export abstract class Container<
  Deps = unknown,
  State = unknown,
  Value = unknown,
> extends ChainGroup<Deps, Value> {
  constructor(options: ContainerOptions<Deps>) {
    super('container', options);
  }

  /** Asked at the start and after each child, and never twice for one step, even over a pause. */
  protected abstract nextMove(
    step: ContainerStep<Deps, State>,
  ): ContainerMove<Deps, State> | Promise<ContainerMove<Deps, State>>;

  /** @internal */
  protected pausedChildren(saved: SavedRun): PausedChild[] {
    const { index, position = index, child } = saved as SavedContainer;
    const chain = this.chains[position];
    if (chain === undefined) throw misplaced(child, `"${this.name}" has fewer chains`);
    return [[chain, child]];
  }

  /** @internal */
  protected async perform(
    input: Message,
    scope: RunScope,
    span: RunSpan,
    saved: SavedRun | undefined,
  ): Promise<Outcome> {
    const outcomes: Outcome[] = [];
    const resumed = saved as SavedContainer | undefined;
    const ending = await this.#loop(input, scope, span, resumed, outcomes).catch(
      endingFrom(scope.cancellation.signal),
    );
    return {
      ...ending,
      input,
      intermediateMsgs: outcomes.flatMap(({ intermediateMsgs }) => intermediateMsgs),
      usage: outcomes.reduce((total, { usage }) => addUsage(total, usage), noUsage()),
      ...(outcomes.some(({ truncated }) => truncated) && { truncated: true }),
    };
  }

  async #loop(
    input: Message,
    scope: RunScope,
    span: RunSpan,
    resumed: SavedContainer | undefined,
    outcomes: Outcome[],
  ): Promise<Ending> {
    const { signal } = scope.cancellation;
    const deps = scope.deps as Deps;
    let step = { index: 0, input, deps, signal } as ContainerStep<Deps, State>;
    for (let paused = resumed; ; paused = undefined) {
      let run: ChildRun | undefined = paused;
      if (run === undefined) {
        // Children that never wait would keep a timer from aborting the run.
        if (step.index % MOVES_PER_TURN === MOVES_PER_TURN - 1) await sleep(0, signal);
        const chosen = this.nextMove(step);
        const move = isThenable(chosen) ? await orAbort(chosen, signal) : chosen;
        if (!isRecord(move) || !('chain' in move)) return this.#end(move, outcomes.at(-1));
        run = this.#toChildRun(move, step);
      }

      const { index, position = index, task, hasOwnTask, state } = run;
      const chain = this.chains[position] as Runnable<Deps>;
      const isOurs = index === 0 && !hasOwnTask && input.role === 'user';
      const given = isOurs ? input : childInput(input, task, `${span.id}_${index}`);
      const outcome = await chain.execute(given, scope, span, paused?.child);
      outcomes.push(outcome);

      if (outcome.saved) {
        const { kind, name } = this;
        const saved: SavedContainer = { kind, name, spanId: span.id, ...run, child: outcome.saved };
        return { ...outcome, saved };
      }
      if (outcome.state === 'aborted') return outcome;
      // No other child could start, so there is no move to choose.
      if (outcome.state === 'failed' && span.account?.refusal) return outcome;
      const last = { ...toResult(outcome), chain };
      step = { ...step, index: index + 1, last, state: state as State };
    }
  }

  #toChildRun(
    move: Extract<ContainerMove<Deps, State>, { chain: unknown }>,
    { index, input, state: kept }: ContainerStep<Deps, State>,
  ): ChildRun {
    const { chain, input: task = input.content, state = kept } = move;
    const position = this.chains[index] === chain ? undefined : this.chains.indexOf(chain);
    if (position === -1) throw this.#badMove('a chain that is not among its chains');
    if (!isContent(task)) throw this.#badMove(`the input ${preview(task)}, which is not content`);
    if (state !== undefined && !isJson(state))
      throw this.#badMove('a state that is not plain JSON');
    const hasOwnTask = (index === 0 && move.input !== undefined) || undefined;
    return { index, position, task, hasOwnTask, state };
  }

  #end(move: { output: string } | undefined, last: Outcome | undefined): Ending {
    if (typeof move?.output === 'string') return answered(move.output);
    if (move) throw this.#badMove(`${preview(move)}, and not { chain } or { output }`);
    if (last) return last;
    throw this.#badMove('nothing before any chain had run');
  }

  #badMove(what: string): TypeError {
    return new TypeError(`The nextMove method of ${this.name} gave ${what}.`);
  }
}

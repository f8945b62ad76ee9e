import type { Message } from '../../../core/src';
import { HELD, isPlaceholder } from '../trace/pending';
import { kwargOf } from '../trace/record';
import type { Conversation } from './conversation';
import type { ResultLimit } from './result-limit';
import type { TurnLog } from './turn-log';

/** Saves the steps of one run. The first that a resumed run saves closes its pause. */
export class Steps {
  /** Until a resumed run has begun, none of its calls has run, and none was denied. */
  hasBegun: boolean;
  /** Why the first step was not saved. */
  failure: { error: unknown } | undefined;
  /** The calls of the sub-chains that a pause holds. */
  readonly #held = new Set<string>();
  readonly #postponed: Message[] = [];
  #first: Promise<void> | undefined;

  constructor(
    private readonly store: Conversation,
    private readonly inputId: string,
    private readonly limit: ResultLimit,
    private readonly log: TurnLog,
    /** The trace that is resumed, if one is. */
    paused: readonly Message[] | undefined,
  ) {
    this.hasBegun = paused === undefined;
    for (const record of paused?.filter(isPlaceholder) ?? []) {
      if (kwargOf(record, 'errorCode') === HELD) this.#held.add(record.toolCallId);
    }
  }

  readonly save = async (record: Message): Promise<void> => {
    if (!this.hasBegun && !this.#first) {
      if (this.#canWait(record)) return void this.#postponed.push(record);
      return (this.#first = this.#begin(record));
    }
    // Only one step can be the first, so that its fate alone says whether the pause is still good.
    if (!this.hasBegun) await this.#first;
    await this.#write(record);
  };

  /** To go back into a paused sub-chain starts no call yet, so it leaves the pause open. */
  #canWait(record: Message): boolean {
    if (record.role !== 'tool' || !this.#held.has(record.toolCallId)) return false;
    return isPlaceholder(record) || kwargOf(record, 'errorCode') === 'aborted';
  }

  async #begin(record: Message): Promise<void> {
    // A write whose reply is lost may have landed, and a denial is never taken back.
    const isDenial = kwargOf(record, 'errorCode') === 'denied';
    try {
      for (const one of [record, ...this.#postponed]) await this.#write(one);
      if (!isDenial) this.store.session.signal.throwIfAborted();
    } catch (error) {
      this.failure = { error };
      throw error;
    } finally {
      this.hasBegun = isDenial || !this.failure;
    }
  }

  async #write(record: Message): Promise<void> {
    const { store, inputId, limit, log } = this;
    await store.session.unlessStalled(store.saveStep(inputId, log.onStep(limit.admit(record))));
    if (limit.refusal) throw limit.refusal;
  }
}

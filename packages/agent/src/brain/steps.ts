import type { Message } from '../../../core/src';
import { HELD, isPlaceholder } from '../trace/pending';
import { kwargOf } from '../trace/record';
import type { Conversation } from './conversation';
import type { ResultLimit } from './result-limit';

/** Saves the steps of one run. The first that a resumed run saves closes its pause. */
export class Steps {
  /** Until a resumed run has begun, none of its calls has run, and none was denied. */
  hasBegun: boolean;
  /** Why a step was not saved. */
  failure: { error: unknown } | undefined;
  /** The calls of the sub-chains that a pause holds. */
  readonly #held = new Set<string>();
  readonly #postponed: Message[] = [];
  #catchingUp: Promise<void> | undefined;

  constructor(
    private readonly store: Conversation,
    private readonly inputId: string,
    private readonly limit: ResultLimit,
    /** The trace that is resumed, if one is. */
    paused: readonly Message[] | undefined,
  ) {
    this.hasBegun = paused === undefined;
    for (const record of paused?.filter(isPlaceholder) ?? []) {
      if (kwargOf(record, 'errorCode') === HELD) this.#held.add(record.toolCallId);
    }
  }

  readonly save = async (record: Message): Promise<void> => {
    if (this.#canWait(record)) return void this.#postponed.push(record);
    // A write whose reply is lost may have landed, and a denial is never taken back.
    if (kwargOf(record, 'errorCode') === 'denied') this.hasBegun = true;
    try {
      await this.store.session.unlessStalled(this.#write(this.limit.admit(record)));
      // Its call will not start now, so the pause can be kept.
      if (!this.hasBegun) this.store.session.signal.throwIfAborted();
    } catch (error) {
      this.failure ??= { error };
    }
    if (this.failure) throw this.failure.error;
    this.hasBegun = true;
    if (this.limit.refusal) throw this.limit.refusal;
  };

  /** To go back into a paused sub-chain starts no call yet, so it leaves the pause open. */
  #canWait(record: Message): boolean {
    if (record.role !== 'tool' || !this.#held.has(record.toolCallId)) return false;
    const isOpenEnded = isPlaceholder(record) || kwargOf(record, 'errorCode') === 'aborted';
    return isOpenEnded && !this.hasBegun && !this.#catchingUp;
  }

  async #write(record: Message): Promise<void> {
    const { store, inputId } = this;
    if (this.#postponed.length === 0) {
      await this.#catchingUp;
      return store.saveStep(inputId, record);
    }
    const records = [record, ...this.#postponed.splice(0)];
    const writeAll = async () => {
      for (const one of records) await store.saveStep(inputId, one);
    };
    return (this.#catchingUp = writeAll());
  }
}

import type { IntermediateTrace, Message } from '../../../core/src';
import type { Decisions } from '../run/decisions';
import { withProposedEdits } from '../trace/edits';
import { traceOf, withTrace } from '../trace/record';
import type { Memory } from './memory';
import { carrierOf, type Pause, withoutSpare, withSpare } from './pause';
import type { Session } from './session';

/** One conversation in a store, for a turn that holds its lock. A missing method does nothing. */
export class Conversation {
  constructor(
    readonly memory: Memory,
    readonly id: string,
    readonly session: Session,
  ) {}

  get keepsSteps(): boolean {
    return Boolean(this.memory.saveStep && this.memory.updateMessageTrace);
  }

  /** Without a lock, a run that died with a pause in its hands cannot be told from a live one. */
  get keepsSpares(): boolean {
    const { lock, savePause, loadPause, claimPause } = this.memory;
    return Boolean(this.keepsSteps && lock && savePause && loadPause && claimPause);
  }

  async recall(maxChars?: number): Promise<Message[]> {
    const { memory, id, session } = this;
    const messages = await session.read((options) => memory.recall(id, { maxChars, ...options }));
    return messages.map(withTrace);
  }

  loadPause(): Promise<Pause | undefined> {
    return this.session.read((options) => this.memory.loadPause?.(this.id, options));
  }

  commit(message: Message): Promise<void> {
    return this.session.write((options) => this.memory.commitMessage(this.id, message, options));
  }

  saveStep(messageId: string, record: Message): Promise<void> {
    const { memory, id, session } = this;
    return session.write((options) => memory.saveStep?.(id, messageId, record, options));
  }

  saveTrace(messageId: string, trace: IntermediateTrace): Promise<void> {
    const { memory, id, session } = this;
    return session.write((options) => memory.updateMessageTrace?.(id, messageId, trace, options));
  }

  /** Stores a pause and its trace. With a spare copy, the first write alone opens it. */
  async openPause(pause: Pause): Promise<void> {
    const { memory, id, session, keepsSpares } = this;
    const { input } = pause;
    const trace = traceOf(input);
    if (trace) {
      await this.saveTrace(
        input.id,
        keepsSpares ? withSpare(trace, carrierOf(trace, pause)) : trace,
      );
    }
    await session.write((options) => memory.savePause?.(id, pause, options));
    // From here on, a claim that the application makes itself ends the pause for good.
    if (trace && keepsSpares) await this.saveTrace(input.id, trace);
  }

  /** It comes before the spare copy, which it would drop. With no lock, it could undo a rival's work. */
  async noteEdits(paused: Message, decisions: Decisions): Promise<void> {
    const trace = this.keepsSpares ? traceOf(paused) : undefined;
    const noted = trace && withProposedEdits(withoutSpare(trace), decisions);
    if (noted) await this.saveTrace(paused.id, noted);
  }

  /** Puts a spare copy beside the pause before it is claimed, or takes that copy back. */
  async setSpare(pause: Pause, isWanted: boolean): Promise<void> {
    const trace = this.keepsSpares ? traceOf(pause.input) : undefined;
    const carrier = trace && carrierOf(trace, isWanted ? pause : null);
    if (carrier) await this.saveStep(pause.input.id, carrier);
  }

  claim(pause: Pause): Promise<boolean | undefined> {
    return this.session.write((options) => this.memory.claimPause?.(this.id, pause.id, options));
  }
}

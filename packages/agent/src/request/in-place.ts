import type { Message } from '../../../core/src';
import { CallIds } from '../trace/call-ids';
import { arrange } from './arrange';
import { buildHistory, type History } from './history';
import { Snapshot } from './snapshot';
import type { Sources, Transcript, TranscriptOptions } from './transcript';
import { wellFormed } from './well-formed';

/**
 * Puts every prompt and trace in its place afresh. A request is
 * `arrange(order, sources, buildHistory(sources), wellFormed(sources.live))`, and this class only
 * keeps those two parts for as long as the messages that they were made from stay the same.
 */
export class InPlaceTranscript implements Transcript {
  #ids = new CallIds();
  #history: { made: History; from: Snapshot; expanded: Sources['expanded'] } | undefined;
  #live = { made: [] as Message[], from: new Snapshot() };

  constructor(private readonly options: TranscriptOptions) {}

  next(sources: Sources): Message[] {
    const { live, isLiveUntouched } = sources;
    if (!isLiveUntouched && !this.#live.from.isStartOf(live)) this.#forget();
    return arrange(this.options.order, sources, this.#historyOf(sources), this.#liveOf(sources));
  }

  save(): undefined {
    return undefined;
  }

  #historyOf(sources: Sources): History {
    const { input, conversation, expanded } = sources;
    const messages = [input, ...conversation];
    const kept = this.#history;
    if (kept) {
      const isSame = kept.from.length === messages.length && kept.from.isStartOf(messages);
      if (isSame && kept.expanded === expanded) return kept.made;
      this.#ids.release([...kept.made.conversation, ...kept.made.inputTrace]);
    }
    const made = buildHistory(sources, this.options.maxTraceChars, this.#ids);
    this.#history = { made, from: new Snapshot().add(messages, made.conversation), expanded };
    return made;
  }

  #liveOf({ live }: Sources): Message[] {
    const { made, from } = this.#live;
    const added = live.slice(from.length);
    const sent = wellFormed(added, this.#ids);
    from.add(added, sent);
    for (const message of sent) made.push(message);
    return made;
  }

  #forget(): void {
    this.#ids = new CallIds();
    this.#history = undefined;
    this.#live = { made: [], from: new Snapshot() };
  }
}

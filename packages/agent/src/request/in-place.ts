import type { Message } from '../../../core/src';
import { CallIds } from '../trace/call-ids';
import { type FalseHints, withoutResultHint } from '../trace/hints';
import { arrange } from './arrange';
import { buildHistory, type History } from './history';
import { Snapshot } from './snapshot';
import type { Sources, Transcript, TranscriptOptions } from './transcript';
import { wellFormed } from './well-formed';

/** `made` stands for the first `count` live messages. */
const noLive = () => ({ made: [] as Message[], count: 0, from: new Snapshot() });

/**
 * Puts every prompt and trace in its place afresh. A request is
 * `arrange(order, sources, buildHistory(sources), wellFormed(sources.live))`, and this class only
 * keeps those two parts for as long as the messages that they were made from stay the same.
 */
export class InPlaceTranscript implements Transcript {
  #ids = new CallIds();
  #history: { made: History; from: Snapshot; expanded: Sources['expanded'] } | undefined;
  #live = noLive();
  #hints: FalseHints | undefined;

  constructor(private readonly options: TranscriptOptions) {}

  next(sources: Sources): Message[] {
    const { count, from } = this.#live;
    const isIntact =
      sources.isLiveUntouched || (from.length === count && from.isStartOf(sources.live));
    if (!isIntact || sources.hints !== (this.#hints ?? sources.hints)) this.#forget();
    this.#hints = sources.hints;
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

  #liveOf({ live, isLiveUntouched, hints }: Sources): Message[] {
    const { made, count, from } = this.#live;
    const added = live.slice(count);
    const sent = wellFormed(
      added.map((message) => withoutResultHint(message, hints)),
      this.#ids,
    );
    if (!isLiveUntouched) from.add(added, sent);
    this.#live.count = live.length;
    for (const message of sent) made.push(message);
    return made;
  }

  #forget(): void {
    this.#ids = new CallIds();
    this.#history = undefined;
    this.#live = noLive();
  }
}

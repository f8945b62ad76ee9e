import {
  type IntermediateResult,
  type IntermediateTrace,
  joinContent,
  type MaybePromise,
  type Message,
} from '../../../../core/src';
import { CallIds } from '../../trace/call-ids';
import { expansionOf } from '../../trace/expansion';
import { withoutHints } from '../../trace/hints';
import { kwargOf, totalSize, traceOf } from '../../trace/record';
import { withTextFilesOpen } from '../../trace/text-files';
import type { Exchange } from '../../trace/trace-index';
import { arrange } from '../arrange';
import { standsAlone } from '../history';
import type { LLM } from '../llm';
import { promptUpdates } from '../prompt-updates';
import type { Prompts, Sources, Transcript } from '../transcript';
import { recallTurns } from './earlier-turns';
import { EntryMaker, toTurns } from './entries';
import { type Entry, isStub, keyOf, measureAll, type RetentionOf } from './entry';
import { foldEntries } from './fold';
import type { RoomRules } from './make-room';
import { latestMark, markOf, storeMark } from './mark';
import { stubEntry } from './reduce';
import { restoreWindow, type SavedWindow, saveWindow } from './saved-window';
import { Seen } from './seen';
import { type Summarize, summaryRequest } from './summary';
import { attachmentChars, messagesOf, Window } from './window';

/** What a bounded run needs from the loop. */
export interface BoundedRun {
  chainName: string;
  /** That of the run's own input, where what was folded is stored. */
  trace: IntermediateTrace | undefined;
  retentionOf: RetentionOf;
  summarize: Summarize | undefined;
  /** Is kept up to date with what the prompts and the input leave of the bound. */
  room: number;
}

interface Progress {
  think: number;
  /** How many of the input's records have been taken in. */
  recordCount: number;
  /** Append-only: the prompts in their places, the latest ones, and the entries among the former. */
  placed: Prompts;
  latest: Prompts;
  placedCount: number;
}

interface Saved extends Progress {
  window: SavedWindow;
  room: number;
  liveCount: number;
  wasEdited: boolean;
}

export class ContextError extends Error {
  override readonly name = 'ContextError';
  readonly code = 'context_too_small';
}

const NO_HISTORY = { conversation: [], inputTrace: [] };

/**
 * Keeps every request within `maxContextChars`. It only adds to the end until a request would be
 * too long, and then makes room for many steps at once. The layouts differ in where a prompt that
 * has changed goes, and in whether a tool's edit of an earlier message shows.
 */
export class BoundedTranscript implements Transcript {
  readonly #window: Window;
  readonly #maker: EntryMaker;
  readonly #progress: Progress;
  readonly #isInPlace: boolean;
  readonly #markKey: string;
  #live: Seen;
  #conversation: Seen;
  #wasEdited: boolean;
  /** The earlier turns are no longer as the stored mark has them. */
  #isMarkStale = false;

  constructor(
    private readonly llm: LLM<never>,
    private readonly context: IntermediateResult['context'],
    private readonly run: BoundedRun,
    given?: unknown,
  ) {
    // A pause that was made with no bound has no window.
    const saved = (given as Partial<Saved> | undefined)?.window && (given as Saved);
    const { maxContextChars, maxTraceChars, measure } = llm;
    const {
      think = 0,
      room = 0,
      recordCount = 0,
      placed = {},
      latest = {},
      placedCount = 0,
    } = saved ?? {};
    this.#progress = { think, recordCount, placed, latest, placedCount };
    run.room = room;
    this.#window = saved ? restoreWindow(saved.window, context, measure) : new Window();
    const shown = this.#window.sections.flatMap(({ entries }) => messagesOf(undefined, entries));
    this.#maker = new EntryMaker(new CallIds(shown), {
      measure,
      retentionOf: run.retentionOf,
      maxTraceChars: Math.min(maxTraceChars, Math.floor(maxContextChars / 4)),
    });
    this.#isInPlace = llm.layout === 'in-place';
    this.#markKey = [llm.family, maxContextChars, maxTraceChars, !!run.summarize].join();
    this.#live = new Seen(context.intermediateMsgs.slice(0, saved?.liveCount ?? 0));
    this.#conversation = new Seen(this.#isInPlace ? context.conversation : []);
    this.#wasEdited = saved?.wasEdited ?? false;
  }

  next(sources: Sources): MaybePromise<Message[]> {
    const progress = this.#progress;
    const isFirst = ++progress.think === 1;
    const { space, room } = this.#measureRoom(sources.prompts, sources.input);
    const rules = this.#rulesFor(space);
    this.run.room = room;

    const isEdited = !isFirst && (this.#wasEdited || (!sources.isLiveUntouched && this.#isEdited));
    if (isFirst || isEdited) this.#recallTurns(sources, space, rules);
    if (isEdited) this.#redoLive(sources, rules);
    const hasDropped = this.#takeIn(sources, isFirst);
    if (isFirst || hasDropped || this.#isInPlace) this.#place(sources);
    else this.#appendPromptUpdates(sources);

    const left = this.#isInPlace ? room : this.#measureRoom(progress.placed, sources.input).room;
    if (this.#window.chars(rules) > left) this.#shrink(sources, rules);
    const summarizing = this.#summarize(rules);
    return summarizing ? summarizing.then(() => this.#finish(sources)) : this.#finish(sources);
  }

  save(): Saved {
    return {
      ...this.#progress,
      room: this.run.room,
      window: saveWindow(this.#window),
      liveCount: this.#live.endIn(this.context.intermediateMsgs),
      wasEdited: this.#wasEdited || this.#isEdited,
    };
  }

  get #isEdited(): boolean {
    const { intermediateMsgs, conversation } = this.context;
    return (
      this.#isInPlace &&
      (this.#live.isEditedIn(intermediateMsgs) || this.#conversation.isEditedIn(conversation))
    );
  }

  /** `space` is what the prompts leave, and `room` what the input then leaves. */
  #measureRoom(prompts: Prompts, input: Message) {
    const { order, measure, maxContextChars, frameChars } = this.llm;
    const fixed = arrange(order, { prompts, input }, NO_HISTORY, []).map(withTextFilesOpen);
    const left = (messages: Message[]) =>
      maxContextChars - frameChars - measureAll(messages, measure) + attachmentChars(messages);
    return { space: left(fixed.filter(({ id }) => id !== input.id)), room: left(fixed) };
  }

  #rulesFor(space: number): RoomRules {
    const share = (part: number, most: number) => Math.min(Math.floor(space * part), most);
    return {
      measure: this.llm.measure,
      retentionOf: this.run.retentionOf,
      think: this.#progress.think,
      notes: { index: share(0.05, 4000), summary: this.run.summarize ? share(0.1, 8000) : 0 },
      maxTextChars: Math.max(share(0.1, Infinity), 400),
    };
  }

  #recallTurns({ conversation, input }: Sources, space: number, rules: RoomRules): void {
    const turns = toTurns(standsAlone(input) ? conversation : [...conversation, input]);
    const mark = standsAlone(input)
      ? latestMark(this.run.trace, conversation, this.#markKey)
      : undefined;
    this.#maker.release(this.#window.earlier.entries);
    const limits = { space, maxTraceChars: this.llm.maxTraceChars };
    const { section, hasChanged } = recallTurns(turns, mark, this.#maker, limits, rules);
    this.#window.earlier = section;
    this.#isMarkStale ||= hasChanged;
    if (this.#isInPlace) this.#conversation = new Seen(conversation);
  }

  /** After a tool's edit: what had been folded or left out still is, and the rest reads anew. */
  #redoLive({ live }: Sources, rules: RoomRules): void {
    const { work } = this.#window;
    const before = new Map(work.entries.map((entry) => [keyOf(entry), entry]));
    const others = work.entries.filter(({ kind }) => kind !== 'live');
    this.#maker.release(work.entries.filter(({ kind }) => kind === 'live'));
    const taken = live.slice(0, this.#live.endIn(live));
    const redone = this.#maker.of('live', taken, '', this.#progress.think);
    const folded = redone.filter((one) => this.#live.has(keyOf(one)) && !before.has(keyOf(one)));
    for (const entry of redone) {
      const old = before.get(keyOf(entry));
      if (!old) continue;
      const stubs = new Set(old.shown.filter(isStub).map(({ id }) => id));
      const goes = (at: number) => stubs.has(entry.shown[at]?.id ?? '');
      stubEntry(entry, goes, rules.maxTextChars, rules.measure);
      entry.think = old.think;
    }
    work.entries = [...others, ...redone];
    work.fold = { count: 0, lines: [], summary: work.fold.summary };
    foldEntries(work, folded);
    this.#maker.release(folded);
    work.unsummarized = [];
    this.#window.writeNotes(Infinity, rules);
    this.#live = new Seen(taken);
    this.#wasEdited = false;
  }

  /** Adds the new messages and records. It says whether older traces had to go for them. */
  #takeIn(sources: Sources, isFirst: boolean): boolean {
    const { live, input } = sources;
    const progress = this.#progress;
    const fresh = live.slice(this.#live.endIn(live));
    this.#live.add(fresh);
    const messages = fresh.map((message) => this.#withExpansion(message, sources));
    const own = this.#maker.of('live', messages, '', progress.think);

    const { maxTraceChars, maxContextChars } = this.llm;
    const most = Math.min(maxTraceChars, Math.floor(maxContextChars / 2));
    const traced =
      input.role === 'user' ? this.#maker.ofTrace(input, '', progress.recordCount, most) : [];
    progress.recordCount = traceOf(input)?.records.length ?? 0;

    const { entries } = this.#window.work;
    for (const entry of isFirst ? [...traced, ...own] : [...own, ...traced]) entries.push(entry);
    const hasDropped = traced.length > 0 && this.#window.limitTraces(maxTraceChars, traced);
    this.#isMarkStale ||= hasDropped;
    return hasDropped;
  }

  /** What `expand_context` brought into view goes in its result, and so ages as any other. */
  #withExpansion(result: Message, { conversation, input }: Sources): Message {
    const messageId = kwargOf(result, 'expanded');
    const owner = messageId && [...conversation, input].findLast(({ id }) => id === messageId);
    const trace = owner && traceOf(owner);
    if (!trace) return result;
    const entries = this.#window.sections.flatMap((section) => section.entries);
    const sizes = new Map(entries.map((entry) => [keyOf(entry), totalSize(entry.shown)]));
    const isShown = ({ records, chars }: Exchange) => sizes.get(records[0]?.id ?? '') === chars;
    const room = Math.min(this.llm.maxTraceChars, Math.floor(this.run.room / 2));
    const { content } = expansionOf(trace, room, isShown);
    return { ...result, content: joinContent(result.content, content) ?? '' };
  }

  /** Puts the latest prompts in their places, where their updates are no longer needed. */
  #place({ prompts }: Sources): void {
    const { work } = this.#window;
    if (!this.#isInPlace) work.entries = work.entries.filter(({ kind }) => kind !== 'prompt');
    const placedCount = work.entries.length;
    Object.assign(this.#progress, { placed: prompts, latest: prompts, placedCount });
  }

  #appendPromptUpdates(sources: Sources): void {
    const { order } = this.llm;
    const { latest, think } = this.#progress;
    const updates = promptUpdates(order, latest, sources, think * order.length);
    for (const entry of this.#maker.of('prompt', updates)) this.#window.work.entries.push(entry);
    this.#progress.latest = sources.prompts;
  }

  #shrink(sources: Sources, rules: RoomRules): void {
    this.#place(sources);
    const lacking = this.#window.shrink(this.#newest(sources), this.run.room, rules);
    if (lacking > 0) {
      const { maxContextChars } = this.llm;
      throw new ContextError(
        `The prompts, the input and the newest calls of ${this.run.chainName} take ` +
          `${maxContextChars + lacking} characters, with all else left out, but maxContextChars ` +
          `is ${maxContextChars}. Raise it, or shorten them.`,
      );
    }
    this.#place(sources);
    this.#isMarkStale = true;
  }

  /** The last reply and what followed it, and the exchange that the input is a part of. */
  #newest({ input }: Sources): Entry[] {
    const { earlier, work } = this.#window;
    const live = work.entries.filter(({ kind }) => kind === 'live');
    const at = live.findLastIndex(({ shown }) => shown[0]?.role === 'assistant');
    return [
      ...(standsAlone(input) ? [] : earlier.entries.slice(-1)),
      ...live.slice(Math.max(at, 0)),
    ];
  }

  #summarize(rules: RoomRules): Promise<void> | undefined {
    const { summarize } = this.run;
    const window = this.#window;
    const due = window.sections.filter(({ unsummarized }) => unsummarized.length > 0);
    if (!summarize || due.length === 0) return undefined;
    const ask = async () => {
      for (const section of due) {
        const request = summaryRequest(section, rules.notes.summary, this.llm.maxContextChars);
        const summary = await summarize(request);
        if (summary) window.setSummary(section, summary, rules);
      }
      window.writeNotes(this.run.room, rules);
    };
    return ask();
  }

  #finish({ conversation, input, hints }: Sources): Message[] {
    const { earlier, work } = this.#window;
    earlier.unsummarized = [];
    work.unsummarized = [];
    const last = this.#isMarkStale && conversation.at(-1);
    if (last) storeMark(this.run.trace, this.#markKey, markOf(earlier, last.id));
    this.#isMarkStale = false;

    const { placed: prompts, placedCount } = this.#progress;
    const placed = work.entries.slice(0, placedCount);
    const firstLive = placed.findIndex(({ kind }) => kind === 'live');
    const traced = placed.splice(0, firstLive < 0 ? placedCount : firstLive);
    const sent = (note: Message | undefined, entries: Entry[]) =>
      messagesOf(note, entries).map((message) => withoutHints(message, hints));
    const history = {
      conversation: sent(earlier.note, earlier.entries),
      inputTrace: sent(work.note, traced),
    };
    return [
      ...arrange(this.llm.order, { prompts, input }, history, sent(undefined, placed)),
      ...sent(undefined, work.entries.slice(placedCount)),
    ];
  }
}

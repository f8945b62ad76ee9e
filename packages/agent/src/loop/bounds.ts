import { type Message, type Model, remember, textOf, ToolRegistry } from '../../../core/src';
import type { BoundedRun } from '../request/bounded/bounded';
import { checkReply } from '../request/check-reply';
import { orAbort } from '../run/abort';
import type { RunScope } from '../run/scope';
import { lookbacks, MAX_PAGE_CHARS } from '../toolset/lookback';
import { ReadResultTool } from '../toolset/read-result';
import { SearchHistoryTool } from '../toolset/search-history';
import type { Toolset } from '../toolset/toolset';
import type { Past } from '../trace/texts';
import { askInSpan, failedUsageOf } from './ask';
import type { RunningChain } from './running-chain';

/** A page takes this part of a request's room, so that it is not shortened in its turn. */
const PAGE_SHARE = 0.4;
const MIN_PAGE_CHARS = 100;

const NO_TOOLS = Object.freeze([]);

type UnderWay = Map<string, Promise<string | undefined>>;

/** Parallel chains fold the same turns at the same time, and share one summary of them. */
const summaries = new WeakMap<RunScope, Map<Model, UnderWay>>();

let lookbackTools: ToolRegistry | undefined;

/** What a chain does for an LLM with `maxContextChars`. */
export class Bounds implements BoundedRun {
  readonly chainName: string;
  readonly trace: BoundedRun['trace'];
  readonly summarize: BoundedRun['summarize'];
  /** They find what has left the request. */
  readonly lookback = (lookbackTools ??= new ToolRegistry().register([
    ReadResultTool,
    SearchHistoryTool,
  ]));
  /** The run's tools, once it has them. */
  tools: Toolset | undefined;
  room = 0;

  constructor(
    private readonly chain: RunningChain,
    past: Past,
    summarizer: Model | undefined,
  ) {
    const { intermediate, journal, scope, span } = chain;
    this.chainName = span.name;
    this.trace = scope.rootTrace;
    this.summarize = summarizer && ((messages) => this.#sharedSummary(summarizer, messages));
    lookbacks.set(intermediate, () => {
      // A tool may have taken from the view what the journal still has.
      const intermediateMsgs = intermediate.hasLentContext ? journal.messages() : journal.view;
      const share = Math.max(Math.floor(this.room * PAGE_SHARE), MIN_PAGE_CHARS);
      const pageChars = Math.min(share, MAX_PAGE_CHARS);
      return { past: { ...past, intermediateMsgs }, pageChars, recallOlder: scope.recallOlder };
    });
  }

  readonly retentionOf = (name: string) => this.tools?.retentionOf(name);

  #sharedSummary(model: Model, messages: Message[]): Promise<string | undefined> {
    const byModel = remember(summaries, this.chain.scope, () => new Map());
    const asked = remember(byModel, model, (): UnderWay => new Map());
    const key = messages.map(({ content }) => textOf(content)).join('\n');
    return remember(asked, key, () =>
      this.#summaryBy(model, messages).finally(() => asked.delete(key)),
    );
  }

  /** A summary is a help and no more, so the run goes on without one that fails. */
  async #summaryBy(model: Model, messages: Message[]): Promise<string | undefined> {
    const { span, scope } = this.chain;
    const { signal } = scope.cancellation;
    const logger = this.tools?.logger;
    if (span.account?.admitThink()) return undefined;
    try {
      const onFailedUsage = failedUsageOf(this.chain);
      const ask = () =>
        model.generate({ messages, tools: NO_TOOLS, signal, onFailedUsage, logger });
      const reply = checkReply(await orAbort(askInSpan(model, ask, signal, span.link), signal));
      this.chain.spend(reply.usage);
      span.account?.warnIfUncounted(reply.usage, logger);
      const text = reply.finish === 'refused' ? undefined : reply.text?.trim();
      if (!text) throw new Error('The model gave no summary.');
      return text;
    } catch (error) {
      signal.throwIfAborted();
      logger?.warn(
        `A summary for ${span.name} failed, so only an index shows what was folded.`,
        error,
      );
      return undefined;
    }
  }
}

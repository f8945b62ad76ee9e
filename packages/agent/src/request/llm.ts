import {
  type Layout,
  type Message,
  type Model,
  type ModelReply,
  type ModelRequest,
  preview,
  type PromptFamily,
  requireCount,
  type ToolSchema,
} from '../../../core/src';
import { DEFAULT_MAX_TRACE_CHARS } from '../trace/inject';
import { sizeOf } from '../trace/record';
import { checkPromptValues, type PromptValue, type PromptValues } from './app-prompts';
import type { Prompts } from './transcript';

/** How a `ChatLLM` or a `DeskLLM` is made. */
export interface LLMOptions<Position extends string, Deps> {
  model: Model;
  /** The application's own text, by position. Tools' text follows it. */
  prompts?: Partial<Record<Position, PromptValue<Deps>>>;
  /** Show each user message's trace after it. On by default. */
  injectTrace?: boolean;
  /**
   * The most characters of trace in one request. 100,000 by default. Headers count, and an image
   * counts as 1,000. It is spent on the newest turns first, but a turn that this run has expanded
   * goes ahead of other earlier ones. A tree of over 4,000 characters is cut to its last lines.
   * Under `append-only` it bounds the whole run, and earlier turns get a third of it at most.
   */
  maxTraceChars?: number;
  /**
   * The most characters of messages and arguments in one request. No limit by default. For a desk
   * it counts the whole prompt. Old images and files go with their results. An earlier turn's trace
   * shows at most a quarter of it. In both layouts, sub-chains' records and what `expand_context`
   * shows are added at the end. Under `in-place`, a prompt that changes or a tool's edit still
   * changes the request where it stands.
   */
  maxContextChars?: number;
  /**
   * Writes a summary of what `maxContextChars` folds away. At each fold it gets the summary so far
   * and the newly folded messages, shortened to the same bound. The summary may take a tenth of the
   * room. If this model fails, the logger gets a warning, and only an index stands for those
   * messages. A summary of turns is stored on the trace of the input: without a brain, put
   * `result.input` in the next `conversation` to keep it. A summary of steps lasts for its run,
   * pauses included.
   */
  summarize?: Model;
  /**
   * By default, what the model prefers, or else `in-place`. Under `append-only`, a prompt that
   * changes is appended, marked as replacing the earlier text. `expand_context` then returns whole
   * exchanges in its own result, and the trace keeps a one-line reference.
   */
  layout?: Layout;
}

export const LLM_OPTIONS = [
  'model',
  'prompts',
  'injectTrace',
  'maxTraceChars',
  'maxContextChars',
  'summarize',
  'layout',
];

const SLOTS = ['conversation', 'input', 'trace', 'live'];

/** Turns a run's state into requests for one family of model. It keeps no run state itself. */
export abstract class LLM<Deps = unknown> {
  declare protected readonly needs?: (deps: Deps) => void;
  readonly model: Model;
  readonly layout: Layout;
  /** @internal */
  readonly family: PromptFamily;
  /** @internal */
  readonly order: readonly string[];
  /** @internal */
  readonly prompts: PromptValues;
  /** @internal Zero when traces are not injected. */
  readonly maxTraceChars: number;
  /** @internal */
  readonly maxContextChars: number;
  /** @internal */
  readonly summarizer: Model | undefined;
  /** @internal The most characters that a message adds to a request. */
  readonly measure: (message: Message) => number = sizeOf;
  /** @internal The most that a request has besides its messages. */
  readonly frameChars: number = 0;

  /** @internal */
  constructor(family: PromptFamily, order: readonly string[], options: LLMOptions<string, Deps>) {
    if (typeof options?.model?.generate !== 'function') {
      throw new TypeError(`${new.target.name} needs a model: an object with a generate method.`);
    }
    const { model, prompts = {}, injectTrace = true } = options;
    const { maxTraceChars = DEFAULT_MAX_TRACE_CHARS, layout = model.preferredLayout } = options;
    if (layout !== undefined && layout !== 'in-place' && layout !== 'append-only') {
      throw new TypeError(`layout must be "in-place" or "append-only", but is ${preview(layout)}.`);
    }
    const { maxContextChars = Infinity, summarize } = options;
    this.maxContextChars = requireCount('maxContextChars', maxContextChars);
    if (summarize !== undefined && typeof summarize?.generate !== 'function') {
      throw new TypeError(`summarize must be a model, but is ${preview(summarize)}.`);
    }
    if (summarize && options.maxContextChars === undefined) {
      throw new TypeError('summarize needs maxContextChars, as nothing is folded without it.');
    }
    this.summarizer = summarize;
    const positions = order.filter((slot) => !SLOTS.includes(slot));
    checkPromptValues(prompts, [...positions, 'reformat_input_prompt']);

    this.model = model;
    this.layout = layout ?? 'in-place';
    this.family = family;
    this.order = order;
    this.prompts = { ...prompts };
    this.maxTraceChars = injectTrace ? requireCount('maxTraceChars', maxTraceChars, 0) : 0;
  }

  /** @internal Adds the family's own text to the prompts. */
  completePrompts(prompts: Prompts, _tools: readonly ToolSchema[]): Prompts {
    return prompts;
  }

  /** @internal A step may have a model of its own. */
  ask(request: ModelRequest, model = this.model): Promise<ModelReply> {
    return model.generate(request);
  }
}

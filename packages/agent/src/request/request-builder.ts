import {
  type BoundTool,
  constructPromptContext,
  type Content,
  type IntermediateResult,
  joinContent,
  type MaybePromise,
  type Message,
  renderToolPrompts,
  type ToolSchema,
} from '../../../core/src';
import type { RunScope } from '../run/scope';
import { falseHintsFor } from '../trace/hints';
import { renderPromptValue } from './app-prompts';
import { AppendOnlyTranscript } from './append-only';
import { type BoundedRun, BoundedTranscript } from './bounded/bounded';
import { InPlaceTranscript } from './in-place';
import type { LLM } from './llm';
import type { Prompts, Transcript } from './transcript';

/** The tools of one request. It is the same object for as long as they stay the same. */
export interface Offer {
  tools: readonly BoundTool[];
  schemas: readonly ToolSchema[];
  /** The tools to ask for a prompt. */
  writers: readonly BoundTool[];
}

export interface SavedRequests {
  transcript: unknown;
  originalDesk: Content | undefined;
}

const ORIGINAL_DESK = 'original_desk_screenshot_prompt';

/** Builds the requests of one run, for either family. */
export class RequestBuilder {
  readonly #transcript: Transcript;
  #originalDesk: Content | undefined;

  constructor(
    private readonly llm: LLM<never>,
    private readonly state: Pick<IntermediateResult, 'context' | 'additionalInfo'>,
    private readonly run: Pick<RunScope, 'deps' | 'locale' | 'expanded'>,
    saved: SavedRequests | undefined,
    bounded: BoundedRun | undefined,
  ) {
    const transcript = saved?.transcript;
    if (bounded) this.#transcript = new BoundedTranscript(llm, state.context, bounded, transcript);
    else if (llm.layout === 'in-place') this.#transcript = new InPlaceTranscript(llm);
    else this.#transcript = new AppendOnlyTranscript(llm, transcript);
    this.#originalDesk = saved?.originalDesk;
  }

  next(offer: Offer, isLiveUntouched: boolean): MaybePromise<Message[]> {
    const prompts = this.#render(offer);
    const { conversation, currentInput: input, intermediateMsgs: live } = this.state.context;
    const { expanded } = this.run;
    const hints = falseHintsFor(offer.schemas);
    return this.#transcript.next({
      prompts,
      conversation,
      input,
      live,
      isLiveUntouched,
      expanded,
      hints,
    });
  }

  save(): SavedRequests {
    return { transcript: this.#transcript.save(), originalDesk: this.#originalDesk };
  }

  #render({ tools, schemas, writers }: Offer): Prompts {
    const { llm, run } = this;
    const context = constructPromptContext(this.state, tools, run.deps, run.locale);
    const prompts: Prompts = renderToolPrompts(writers, llm.family, context);
    for (const [position, value] of Object.entries(llm.prompts)) {
      const render = () => renderPromptValue(position, value, context);
      // The desk at the start is looked at once, at the start.
      const own = position === ORIGINAL_DESK ? (this.#originalDesk ??= render() ?? '') : render();
      prompts[position] = joinContent(own, prompts[position]);
    }
    return llm.completePrompts(prompts, schemas);
  }
}

import {
  type DeskToolPosition,
  emptyTrace,
  joinContent,
  type Message,
  type ModelReply,
  type ModelRequest,
  type ToolSchema,
  warnOfUnknownOptions,
} from '../../../core/src';
import { checkReply } from './check-reply';
import { readDeskReply } from './desk-reply';
import {
  describeTools,
  DESK_STOPS,
  FRAME_CHARS,
  sizeOnDesk,
  withChoice,
  writeDesk,
} from './desk-text';
import { LLM, LLM_OPTIONS, type LLMOptions } from './llm';
import type { Prompts } from './transcript';

/**
 * The keys of a `DeskLLM`'s `prompts`. The prompt has these sections, in order:
 *
 * | Section | From | Tools may write |
 * | --- | --- | --- |
 * | `format` | How to write a call | |
 * | `system` | `system_prompt`, then the tools' schemas | yes |
 * | `instruction` | `instruction_prompt`, for worked examples | yes |
 * | `original_desk_screenshot` | `original_desk_screenshot_prompt`, rendered once, when the run starts | |
 * | `user`, `reply`, `result`, `note` | The conversation and its traces | |
 * | `purpose` | `purpose_prompt` | |
 * | `user` | The input, through `reformat_input_prompt`, and then its trace | |
 * | `intermediate` | `intermediate_prompt`, then this run's replies and results | yes |
 * | `current_desk_screenshot` | `current_desk_screenshot_prompt` | yes |
 * | `reply`, left open | `prefix_prompt`, the start of the model's reply | |
 */
export type DeskPosition =
  | DeskToolPosition
  | 'original_desk_screenshot_prompt'
  | 'purpose_prompt'
  | 'reformat_input_prompt'
  | 'prefix_prompt';

const ORDER = [
  'system_prompt',
  'instruction_prompt',
  'original_desk_screenshot_prompt',
  'conversation',
  'purpose_prompt',
  'input',
  'trace',
  'intermediate_prompt',
  'live',
  'current_desk_screenshot_prompt',
  'prefix_prompt',
];

const NO_TOOLS = Object.freeze([]);

/**
 * For a model that works on a document or an editor's state from one text prompt.
 *
 * Wherever a prompt, a user or a tool writes `<desk:` or `</desk:`, the `<` becomes `&lt;`, or
 * `\u003c` inside JSON. All other text is unchanged. A reply is read up to any `desk:` tag that is
 * not a call, and `request.stop` asks the model to stop there too.
 */
export class DeskLLM<Deps = unknown> extends LLM<Deps> {
  /** @internal */
  override readonly measure = sizeOnDesk;
  /** @internal */
  override readonly frameChars = FRAME_CHARS;

  constructor(options: LLMOptions<DeskPosition, Deps>) {
    super('desk', ORDER, options);
    if (new.target === DeskLLM) warnOfUnknownOptions('DeskLLM', options, LLM_OPTIONS);
  }

  /** @internal */
  override completePrompts(prompts: Prompts, tools: readonly ToolSchema[]): Prompts {
    return {
      ...prompts,
      system_prompt: joinContent(prompts.system_prompt, describeTools(tools)),
      prefix_prompt: prompts.prefix_prompt ?? '',
    };
  }

  /** @internal No text is streamed, as it may turn out to be a call. */
  override async ask(request: ModelRequest, model = this.model): Promise<ModelReply> {
    const { messages: all, toolChoice, signal, onSearch, onFailedUsage, logger } = request;
    const { id = 'desk', createdAt = 0 } = all.at(-1) ?? {};
    const content = writeDesk(withChoice(all, toolChoice));
    const messages: Message[] = [
      { id, role: 'user', content, createdAt, intermediateTrace: emptyTrace() },
    ];
    const passed = { signal, onSearch, onFailedUsage, logger };
    const asText = { ...passed, messages, tools: NO_TOOLS, stop: DESK_STOPS };
    return readDeskReply(checkReply(await super.ask(asText, model)));
  }
}

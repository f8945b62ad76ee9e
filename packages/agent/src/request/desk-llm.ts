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

/** For a model that works on a document or an editor's state from one text prompt. */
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
    const { messages: all, toolChoice, signal, onSearch, logger } = request;
    const { id = 'desk', createdAt = 0 } = all.at(-1) ?? {};
    const content = writeDesk(withChoice(all, toolChoice));
    const messages: Message[] = [
      { id, role: 'user', content, createdAt, intermediateTrace: emptyTrace() },
    ];
    const asText = { messages, tools: NO_TOOLS, signal, stop: DESK_STOPS, onSearch, logger };
    return readDeskReply(checkReply(await super.ask(asText, model)));
  }
}

import { type ChatToolPosition, warnOfUnknownOptions } from '../../../core/src';
import { LLM, LLM_OPTIONS, type LLMOptions } from './llm';

/**
 * The keys of a `ChatLLM`'s `prompts`. A request is built in this order:
 *
 * 1. `system_msg_prompt`
 * 2. the conversation, with each user message followed by its trace
 * 3. `before_input_msg_prompt`
 * 4. the input, through `reformat_input_prompt`
 * 5. `after_input_msg_prompt`
 * 6. the input's trace
 * 7. this run's calls and results
 * 8. `after_intermediate_msg_prompt`
 *
 * Tools' text follows the application's in the same system message, for that request only. What
 * `reformat_input_prompt` gives replaces the input, and `{input}` stands for the input's text.
 * Fixed text with no `{input}` goes before the input.
 */
export type ChatPosition = ChatToolPosition | 'reformat_input_prompt';

const ORDER = [
  'system_msg_prompt',
  'conversation',
  'before_input_msg_prompt',
  'input',
  'after_input_msg_prompt',
  'trace',
  'live',
  'after_intermediate_msg_prompt',
];

/** For a model that takes a list of messages and calls tools natively. */
export class ChatLLM<Deps = unknown> extends LLM<Deps> {
  constructor(options: LLMOptions<ChatPosition, Deps>) {
    super('chat', ORDER, options);
    if (new.target === ChatLLM) warnOfUnknownOptions('ChatLLM', options, LLM_OPTIONS);
  }
}

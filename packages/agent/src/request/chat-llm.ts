import { type ChatToolPosition, warnOfUnknownOptions } from '../../../core/src';
import { LLM, LLM_OPTIONS, type LLMOptions } from './llm';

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

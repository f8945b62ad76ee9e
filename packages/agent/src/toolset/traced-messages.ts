import type { IntermediateResult, UserMessage } from '../../../core/src';

/** The user messages of this conversation that have records, newest first. */
export function tracedMessages({ context }: IntermediateResult): UserMessage[] {
  return [...context.conversation, context.currentInput]
    .filter((message) => message.role === 'user')
    .filter((message) => message.intermediateTrace?.records.length > 0)
    .reverse();
}

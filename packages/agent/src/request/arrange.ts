import type { Content, Message, SystemMessage } from '../../../core/src';
import { type History, standsAlone } from './history';
import type { Sources } from './transcript';
import { withoutStoredParts } from './well-formed';

/** The key of `additionalKwargs` that names the position of a prompt's message. */
export const POSITION = '__position';

const NONE: readonly Message[] = [];

export function promptMessage(position: string, content: Content, input: Message): SystemMessage {
  const id = `${input.id}_${position}`;
  const additionalKwargs = { [POSITION]: position };
  return { id, role: 'system', content, createdAt: input.createdAt, additionalKwargs };
}

/** A whole request: the prompts, the history, the input and the live messages, in `order`. */
export function arrange(
  order: readonly string[],
  { prompts, input }: Pick<Sources, 'prompts' | 'input'>,
  history: Omit<History, 'traceChars'>,
  live: readonly Message[],
): Message[] {
  const pieces = order.map((slot): readonly Message[] => {
    if (slot === 'live') return live;
    if (slot === 'conversation') return history.conversation;
    if (slot === 'trace') return history.inputTrace;
    if (slot === 'input') {
      const content = prompts.reformat_input_prompt ?? input.content;
      return standsAlone(input)
        ? [withoutStoredParts(content === input.content ? input : { ...input, content })]
        : [];
    }
    const content = prompts[slot];
    return content === undefined ? NONE : [promptMessage(slot, content, input)];
  });
  // `flat` copies one item at a time, and is far slower on a long run.
  return ([] as Message[]).concat(...pieces);
}

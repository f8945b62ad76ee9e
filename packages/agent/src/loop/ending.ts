import { type AssistantMessage, textOf } from '../../../core/src';
import type { Ending } from '../run/result';
import type { Reply } from './reply';

export const ABORTED: Ending = { state: 'aborted' };

const failed = (message: string): Ending => ({ state: 'failed', error: new Error(message) });

export function refused({ text }: Reply): Ending {
  return failed(`The model refused to answer. ${text}`.trim());
}

/** The ending that a reply with no call brings. */
export function textAnswer({ message: answer, text, finish }: Reply): Ending {
  if (finish === 'stop') return { state: 'succeeded', output: text, answer };
  if (text) return { state: 'succeeded', output: text, truncated: true, answer };
  return failed('The model reached its output limit before it answered. Raise that limit.');
}

/** There is no answer, so the output is what the model wrote beside its last calls. */
export function stopped(asked: AssistantMessage): Ending {
  return { state: 'succeeded', output: textOf(asked.content), stoppedBy: 'stop_when' };
}

export function tooManyThinks(chainName: string, maxThinkTimes: number, isTyped: boolean): Ending {
  return failed(
    `${chainName} gave no ${isTyped ? 'valid ' : ''}answer in ${maxThinkTimes} model calls. ` +
      `Raise maxThinkTimes if the task needs more.`,
  );
}

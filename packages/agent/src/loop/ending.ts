import type { Ending } from '../run/result';
import type { Reply } from './reply';

export const ABORTED: Ending = { state: 'aborted' };

const failed = (message: string): Ending => ({ state: 'failed', error: new Error(message) });

/** The ending that a reply brings by itself: an answer, or a refusal. */
export function endingOf({ message: answer, text, finish }: Reply): Ending | undefined {
  if (finish === 'refused') return failed(`The model refused to answer. ${text}`.trim());
  if (answer.toolCalls) return undefined;
  if (finish === 'stop') return { state: 'succeeded', output: text, answer };
  if (text) return { state: 'succeeded', output: text, truncated: true, answer };
  return failed('The model reached its output limit before it answered. Raise that limit.');
}

export function tooManyThinks(chainName: string, maxThinkTimes: number): Ending {
  return failed(
    `${chainName} gave no answer in ${maxThinkTimes} model calls. ` +
      `Raise maxThinkTimes if the task needs more.`,
  );
}

import { foldSteps } from '../../../agent/src';
import type { Message } from '../../../core/src';

/** A message as it is stored, with the steps saved since its trace was last written. */
export interface StoredMessage {
  message: Message;
  steps: Message[];
}

/** A conversation as it is stored, and whether a run holds it. */
export interface Peek {
  stored: StoredMessage[];
  isRunning: boolean;
}

/** The message, with its steps in its trace if the run that saved them is over. */
export function recalled({ message, steps }: StoredMessage, isRunning: boolean): Message {
  if (isRunning || steps.length === 0 || message.role !== 'user') return message;
  return { ...message, intermediateTrace: foldSteps(message.intermediateTrace, steps) };
}

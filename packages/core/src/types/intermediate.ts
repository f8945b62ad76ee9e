import { type Message, userMessage } from './messages';
import type { ToolReturn } from './tool-return';

/** The live state of a running chain. A change to it shows in the next prompt. */
export interface IntermediateResult {
  readonly context: {
    currentInput: Message;
    conversation: Message[];
    /** This run's exchanges so far. */
    intermediateMsgs: Message[];
  };
  /** The results of the latest batch of calls. */
  currentToolOutput: ToolReturn[];
  /** Model calls so far. */
  thinkTimes: number;
  /** Lives for the run, and is shared with its sub-chains. Per-user state belongs here. */
  readonly additionalInfo: Map<string, unknown>;
}

/** The state that a chain would keep, for people who run their own loop. */
export function createIntermediate(options: {
  input: string | Message;
  conversation?: Message[];
}): IntermediateResult {
  const { input, conversation = [] } = options;
  const currentInput = typeof input === 'string' ? userMessage(input) : input;
  return {
    context: { currentInput, conversation, intermediateMsgs: [] },
    currentToolOutput: [],
    thinkTimes: 0,
    additionalInfo: new Map(),
  };
}

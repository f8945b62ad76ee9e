import type { Content, Message, SystemMessage } from '../../../core/src';
import { type History, standsAlone } from './history';
import { forModel } from './well-formed';

/** The key of `additionalKwargs` that names the position of a prompt's message. */
export const POSITION = '__position';

/** The rendered text of each position that has any. */
export type Prompts = Record<string, Content | undefined>;

/** What one request is built from. */
export interface Sources {
  prompts: Prompts;
  conversation: readonly Message[];
  input: Message;
  live: readonly Message[];
  /** A tool has had its hands on the live objects, so anything in them may have changed. */
  isExposed: boolean;
  /** The ids of the messages whose traces this run has expanded. */
  expanded: readonly string[];
}

export interface TranscriptOptions {
  /** Positions, and the slots `conversation`, `input`, `trace` and `live`. */
  order: readonly string[];
  /** Zero when traces are not injected. */
  maxTraceChars: number;
}

/** Builds the requests of one run, each from the one before. */
export interface Transcript {
  /** Fixes the next request. The function makes its flat list, which is the only copying. */
  next(sources: Sources): () => Message[];
  /** JSON from which a resumed run goes on to send the same bytes. */
  save(): unknown;
}

export function promptMessage(position: string, content: Content, input: Message): SystemMessage {
  const id = `${input.id}_${position}`;
  const additionalKwargs = { [POSITION]: position };
  return { id, role: 'system', content, createdAt: input.createdAt, additionalKwargs };
}

/** The pieces of a request in order, with `undefined` in the place of the live messages. */
export function arrange(order: readonly string[], sources: Sources, history: History) {
  const { prompts, input } = sources;
  return order.map((slot): readonly Message[] | undefined => {
    if (slot === 'live') return undefined;
    if (slot === 'conversation') return history.conversation;
    if (slot === 'trace') return history.inputTrace;
    if (slot === 'input') {
      const content = prompts.reformat_input_prompt ?? input.content;
      return standsAlone(input) ? [forModel({ ...input, content })] : [];
    }
    const content = prompts[slot];
    return content === undefined ? [] : [promptMessage(slot, content, input)];
  });
}

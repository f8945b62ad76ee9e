import type { IntermediateTrace, Layout, Message, PromptFamily, Usage } from '../../../core/src';
import type { Reduction } from './record';

// All of this is stored, so a field may be added, but none may change.

/** One model call of a turn. */
export interface Think {
  spanId: string;
  chain: string;
  /** The span of the nearest chain above, and its call that this chain answers. */
  callerId?: string | undefined;
  callId?: string | undefined;
  start: number;
  end: number;
  model?: string | undefined;
  family: PromptFamily;
  layout: Layout;
  maxTraceChars: number;
  maxContextChars?: number | undefined;
  tools: number;
  messages: number;
  chars: number;
  /** The JSON of a list of `SentPiece`. As text, it costs a later recall next to nothing. */
  sent: string;
  usage?: Usage | undefined;
  hasNoReply?: true;
  /** The record that its reply became, if that has calls. */
  replyId?: string;
  /** On a chain's last think: how the chain ended. */
  ended?: string;
}

/** A part of a request: some entries of the same chain's previous one, or a new entry. */
export type SentPiece = { from: number; count: number } | SentEntry;

export type SentEntry =
  /** A message without its text. A prompt has its position. */
  | [
      id: string,
      role: Message['role'],
      chars: number,
      position?: string | null,
      reduced?: Reduction,
    ]
  /** The note for what was folded always has its text, as no stored message has that. */
  | { message: Message; position?: string | undefined; reduced?: Reduction | undefined }
  /** Old history, which would make each turn's outline longer than the last. */
  | { unlisted: number; chars: number; firstId?: string | undefined };

/** A chain that failed. If its planner has `formatError`, it has no cause or code. */
export interface ChainFailure extends Pick<
  Think,
  'spanId' | 'chain' | 'callerId' | 'callId' | 'end'
> {
  cause?: string | undefined;
  code?: string | undefined;
}

/** How a turn ended, and what it asked of models. */
export interface TurnOutcome {
  /** `crashed` when it was rebuilt from the steps of a run that never stored its end. */
  state: 'succeeded' | 'failed' | 'aborted' | 'paused' | 'crashed';
  /** The chain in which it ended. */
  chain: string;
  cause?: string | undefined;
  code?: string | undefined;
  /** Over its sub-chains and its resumes. */
  usage: Usage;
  /** The answer is stored after this, and that write may fail. */
  answerId?: string | undefined;
  /** A typed answer, as JSON. */
  value?: unknown;
  stoppedBy?: string | undefined;
  isTruncated?: true | undefined;
  thinks: Think[];
  failures?: ChainFailure[] | undefined;
}

type StoredTrace = IntermediateTrace & { outcome?: TurnOutcome };

/** The key of `additionalKwargs` under which a step carries the thinks since the step before. */
const THINKS = '__thinks';

/** A turn has none while it runs, or if an earlier release stored it. */
export function outcomeOf(trace: IntermediateTrace | undefined): TurnOutcome | undefined {
  const outcome = (trace as StoredTrace | undefined)?.outcome;
  return Array.isArray(outcome?.thinks) ? outcome : undefined;
}

export function setOutcome(trace: IntermediateTrace, outcome: TurnOutcome | undefined): void {
  if (outcome) (trace as StoredTrace).outcome = outcome;
}

export function withThinks(step: Message, thinks: Think[]): Message {
  if (thinks.length === 0) return step;
  return { ...step, additionalKwargs: { ...step.additionalKwargs, [THINKS]: thinks } };
}

export function thinksOn(step: Message): Think[] {
  const thinks = step.additionalKwargs?.[THINKS];
  return Array.isArray(thinks) ? (thinks as Think[]) : [];
}

export function withoutThinks(step: Message): Message {
  if (step.additionalKwargs?.[THINKS] === undefined) return step;
  const { [THINKS]: _, ...additionalKwargs } = step.additionalKwargs;
  return { ...step, additionalKwargs };
}

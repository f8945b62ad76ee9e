import {
  emptyTrace,
  attachmentsOf,
  type IntermediateTrace,
  type Message,
  type MessageToolCall,
  OUTCOME_UNKNOWN,
  textOf,
  type ToolMessage,
} from '../../../core/src';

/** The keys of `additionalKwargs` that the runtime writes. They are stored, so they never change. */
export const KWARG = {
  meta: '__trace_meta',
  /** The nearest chain above, when a container, which has no records, is the direct parent. */
  caller: '__trace_caller',
  /** The call of that chain, or of the parent, which a sub-chain answers. */
  call: '__trace_call',
  fullText: '__full_text',
  errorCode: '__error_code',
  reason: '__reason',
  /** Marks a finished call whose own error code is one that a pause also writes. */
  final: '__final',
  /** On a result: who approved, denied or answered its call. */
  decidedBy: '__decided_by',
  /** On a result: the JSON of the arguments that a reviewer put in place of the model's. */
  edited: '__edited_arguments',
  /** On a result: the JSON of the arguments that a person decided on, if not those of the model. */
  shown: '__shown_arguments',
  /** On a placeholder: the JSON of the edit that the latest resume brought. Only to show: no run reads it. */
  proposed: '__proposed_arguments',
  /** On a result: a person refused to approve its call. It is the reason that they gave, or empty. */
  denial: '__denial',
  /** Marks a result that was given from outside the program. */
  answered: '__answered',
  /** Marks the runtime's own message, which asks the model to correct its answer. */
  correction: '__correction',
  /** The id of the message whose trace an `expand_context` call widened. */
  expanded: '__expanded',
  /** Only in a request: how a message was reduced to keep that within its bound. */
  reduced: '__reduced',
} as const;

/** An old text left out, the head and tail of a new one, or the note for what was folded. */
export type Reduction = 'stub' | 'shortened' | 'fold';

export interface TraceMeta {
  span_id: string;
  parent_span_id: string | null;
  chain_name: string;
  state: string;
}

const UNTAGGED: TraceMeta = {
  span_id: 'unknown',
  parent_span_id: null,
  chain_name: '(untagged)',
  state: 'unknown',
};

/** An image has no characters, yet it is far from free. */
export const ATTACHMENT_CHARS = 1000;

export function kwargOf(message: Message, key: keyof typeof KWARG): string | undefined {
  const value = message.additionalKwargs?.[KWARG[key]];
  return typeof value === 'string' ? value : undefined;
}

/** Records whose tag is missing or malformed all fall into one span, `unknown`. */
export function metaOf(record: Message): TraceMeta {
  try {
    const meta = JSON.parse(kwargOf(record, 'meta') ?? '') as Record<string, unknown>;
    const text = (key: keyof TraceMeta) => (typeof meta[key] === 'string' ? meta[key] : undefined);
    const spanId = text('span_id');
    if (!spanId) return UNTAGGED;
    return {
      span_id: spanId,
      parent_span_id: text('parent_span_id') ?? null,
      chain_name: text('chain_name') ?? UNTAGGED.chain_name,
      state: text('state') ?? UNTAGGED.state,
    };
  } catch {
    return UNTAGGED;
  }
}

export function withState(record: Message, state: string): Message {
  const meta = JSON.stringify({ ...metaOf(record), state });
  return { ...record, additionalKwargs: { ...record.additionalKwargs, [KWARG.meta]: meta } };
}

export function callsOf(message: Message): readonly MessageToolCall[] {
  return (message.role === 'assistant' && message.toolCalls) || [];
}

export function argumentsText({ arguments: args }: MessageToolCall): string {
  return typeof args === 'string' ? args : (JSON.stringify(args) ?? '');
}

/** A result's whole text, even if the model was shown less. */
export function fullTextOf(message: Message): string {
  return kwargOf(message, 'fullText') ?? textOf(message.content);
}

export function sizeOf(message: Message): number {
  const { content } = message;
  let size = textOf(content).length + attachmentsOf(content).length * ATTACHMENT_CHARS;
  for (const call of callsOf(message)) size += call.name.length + argumentsText(call).length;
  return size;
}

export function totalSize(messages: readonly Message[]): number {
  return messages.reduce((sum, message) => sum + sizeOf(message), 0);
}

/** Answers a call that has no result. The id is derived, so that every reader gets the same. */
export function unknownResult(asked: Message, callId: string): ToolMessage {
  return {
    id: `${asked.id}_${callId}`,
    role: 'tool',
    toolCallId: callId,
    content: `Error: The call was interrupted. ${OUTCOME_UNKNOWN}`,
    isError: true,
    createdAt: asked.createdAt,
    additionalKwargs: { [KWARG.errorCode]: 'aborted' },
  };
}

export function traceOf(message: Message): IntermediateTrace | undefined {
  return message.role === 'user' ? message.intermediateTrace : undefined;
}

/** Takes one span's records out of a message's trace. */
export function takeSpan(message: Message, spanId: string): Message[] {
  const trace = traceOf(message);
  if (!trace) return [];
  const taken = new Set(trace.records.filter((record) => metaOf(record).span_id === spanId));
  trace.records = trace.records.filter((record) => !taken.has(record));
  return [...taken];
}

/** The same message, or a copy if it is a user message that lacks a whole trace. */
export function withTrace(message: Message): Message {
  if (message.role !== 'user') return message;
  const trace = message.intermediateTrace as Partial<IntermediateTrace> | null | undefined;
  if (Array.isArray(trace?.records) && Array.isArray(trace.view?.spanIds)) return message;
  const { view } = emptyTrace();
  const intermediateTrace = {
    records: trace?.records ?? [],
    view: {
      mode: trace?.view?.mode ?? view.mode,
      chars: trace?.view?.chars ?? view.chars,
      spanIds: trace?.view?.spanIds ?? [],
    },
  };
  return { ...message, intermediateTrace };
}

/** Splits records so that each part is one message and the results that follow it. */
export function toExchanges(records: readonly Message[]): Message[][] {
  const exchanges: Message[][] = [];
  for (const record of records) {
    const open = record.role === 'tool' ? exchanges.at(-1) : undefined;
    if (open) open.push(record);
    else exchanges.push([record]);
  }
  return exchanges;
}

import {
  type AbortScope,
  cloneJson,
  type Message,
  type MessageToolCall,
  type SpanLink,
  type ToolView,
} from '../../../core/src';
import { callsOf, KWARG, type TraceMeta, traceOf } from '../trace/record';
import { indexOf } from '../trace/trace-index';
import type { Decisions } from './checkpoint';
import type { Emit } from './events';

/** What all the chains of one run share. */
export interface RunScope {
  readonly deps: unknown;
  readonly locale: string | undefined;
  readonly conversation: Message[];
  readonly conversationId: string | undefined;
  readonly additionalInfo: Map<string, unknown>;
  /** One for the whole run, so that an interrupt anywhere stops all of it. */
  readonly cancellation: AbortScope;
  readonly callIds: RunCallIds;
  readonly decisions: Decisions;
  readonly emit: Emit | undefined;
  /** Saves a record durably. Nothing goes on until it has. */
  readonly saveStep: ((record: Message) => Promise<void>) | undefined;
  /** Tools that every chain of the run is given. */
  readonly sharedTools: ToolView | undefined;
  /** A tool has read `intermediate.context`, so it may change the history at any time. */
  isExposed: boolean;
  /** The ids of the messages whose traces this run has expanded, the latest first. */
  expanded: readonly string[];
}

/** One chain's or container's place in the run. */
export interface RunSpan {
  readonly name: string;
  readonly id: string;
  readonly parentId: string | null;
  /** The nearest chain above, as containers have no records of their own. */
  readonly callerId: string | undefined;
  readonly hasRecords: boolean;
  readonly link: SpanLink | undefined;
}

/** Gives a function that copies a live message into a record of this span. */
export function recorder(span: RunSpan, state: string): (message: Message) => Message {
  const { id, parentId, callerId, name } = span;
  const meta: TraceMeta = { span_id: id, parent_span_id: parentId, chain_name: name, state };
  const tags: Record<string, string> = { [KWARG.meta]: JSON.stringify(meta) };
  if (callerId !== undefined && callerId !== parentId) tags[KWARG.caller] = callerId;

  return (message) => copyOf(message, Object.assign({}, message.additionalKwargs, tags));
}

/** Written out, as a spread copy that then gains a field is several times slower and larger. */
function copyOf(message: Message, additionalKwargs: Record<string, unknown>): Message {
  const { id, createdAt } = message;
  const content = cloneJson(message.content);
  if (message.role === 'tool' && !message.isError) {
    return {
      id,
      role: 'tool',
      toolCallId: message.toolCallId,
      content,
      createdAt,
      additionalKwargs,
    };
  }
  if (message.role !== 'assistant' || !message.toolCalls)
    return { ...message, content, additionalKwargs };
  const toolCalls = message.toolCalls.map(copyCall);
  const record = { id, role: message.role, content, toolCalls, createdAt, additionalKwargs };
  const { providerData } = message;
  return providerData === undefined ? record : { ...record, providerData };
}

function copyCall({ id, name, arguments: args }: MessageToolCall): MessageToolCall {
  return { id, name, arguments: cloneJson(args) };
}

/**
 * Makes each new call's id unique in the whole conversation. A request then needs no remapping,
 * and an id names one call for `read_result` and for an approval.
 */
export class RunCallIds {
  readonly #taken = new Set<string>();

  constructor(history: readonly Message[]) {
    for (const message of history) {
      for (const { id } of callsOf(message)) this.#taken.add(id);
      const records = traceOf(message)?.records;
      if (records?.length) for (const id of indexOf(records).results.keys()) this.#taken.add(id);
    }
  }

  claim(wanted: unknown): string {
    let id = typeof wanted === 'string' ? wanted : '';
    for (let n = this.#taken.size; id === '' || this.#taken.has(id); n++) id = `call_${n}`;
    this.#taken.add(id);
    return id;
  }
}

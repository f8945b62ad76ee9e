import { cloneJson, type Message, type MessageToolCall, type SpanLink } from '../../../core/src';
import { KWARG, type TraceMeta } from '../trace/record';
import type { Account } from './budget';

/** One chain's or container's place in the run. */
export interface RunSpan {
  readonly name: string;
  readonly id: string;
  readonly parentId: string | null;
  /** The nearest chain above, as containers have no records of their own. */
  readonly callerId: string | undefined;
  /** That chain's call, which this span answers. */
  readonly callId: string | undefined;
  /** How that chain words a failure of the call, if its registry has `formatError`. */
  readonly formatError: ((error: Error) => string | undefined) | undefined;
  readonly hasRecords: boolean;
  readonly link: SpanLink | undefined;
  /** Its own budget, or else the nearest above. */
  readonly account: Account | undefined;
}

/** Gives a function that copies a live message into a record of this span. */
export function recorder(span: RunSpan, state: string): (message: Message) => Message {
  const { id, parentId, callerId, callId, name } = span;
  const meta: TraceMeta = { span_id: id, parent_span_id: parentId, chain_name: name, state };
  const tags: Record<string, string> = { [KWARG.meta]: JSON.stringify(meta) };
  if (callerId !== undefined && callerId !== parentId) tags[KWARG.caller] = callerId;
  if (callId !== undefined) tags[KWARG.call] = callId;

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

import { argumentsText, callsOf, isPlaceholder, kwargOf } from '../../../agent/src';
import {
  attachmentsOf,
  getOwn,
  type Message,
  type MessageToolCall,
  REASON_FIELD,
  textOf,
  type ToolMessage,
} from '../../../core/src';
import type { CallNode, NodeState, TraceNode } from '../reports';
import { parsed } from './parsed';

/** By error code. Any other is a failure. */
const CALL_STATES: Record<string, NodeState> = {
  aborted: 'interrupted',
  interrupted: 'interrupted',
  denied: 'denied',
};

/** A tool may fail with these codes too, so they count only for a call that a pause holds. */
const HELD_STATES: Record<string, NodeState> = {
  approval_required: 'pending',
  result_required: 'awaited',
  paused: 'paused',
};

/** What the model said in one exchange, and its calls. */
export function stepsOf([asked, ...rest]: Message[], isRunning: boolean): TraceNode[] {
  if (asked === undefined) return [];
  const results = new Map<string, ToolMessage>();
  for (const record of rest) if (record.role === 'tool') results.set(record.toolCallId, record);

  const calls = callsOf(asked).map((call) =>
    callNode(asked, call, results.get(call.id), isRunning),
  );
  const [text, at] = [textOf(asked.content), asked.createdAt];
  const kind = kwargOf(asked, 'correction') === undefined ? 'text' : 'correction';
  return text ? [{ kind, depth: 0, text, start: at, end: at }, ...calls] : calls;
}

function callNode(
  asked: Message,
  call: MessageToolCall,
  result: ToolMessage | undefined,
  isRunning: boolean,
): CallNode {
  const node: CallNode = {
    kind: 'call',
    depth: 0,
    callId: call.id,
    name: call.name,
    state: isRunning ? 'running' : 'interrupted',
    start: asked.createdAt,
    end: Math.max(asked.createdAt, result?.createdAt ?? 0),
    arguments: argumentsText(call),
  };
  if (result === undefined) return { ...node, reason: reasonIn(node.arguments) };
  const errorCode = kwargOf(result, 'errorCode');
  const isExternal = kwargOf(result, 'answered') !== undefined || errorCode === 'result_required';
  const attachments = attachmentsOf(result.content);
  return {
    ...node,
    state:
      getOwn(isPlaceholder(result) ? HELD_STATES : CALL_STATES, errorCode ?? '') ??
      (result.isError ? 'failed' : 'succeeded'),
    reason: kwargOf(result, 'reason') ?? reasonIn(node.arguments),
    errorCode,
    editedArguments: kwargOf(result, 'edited'),
    shownArguments: kwargOf(result, 'shown'),
    decidedBy: kwargOf(result, 'decidedBy'),
    isExternal: isExternal || undefined,
    result: textOf(result.content),
    fullText: kwargOf(result, 'fullText'),
    attachments: attachments.length > 0 ? attachments : undefined,
  };
}

/** A call that never ended has its reason only among its arguments. */
function reasonIn(args: string): string | undefined {
  const reason: unknown = args.includes(REASON_FIELD) && Object(parsed(args))[REASON_FIELD];
  return typeof reason === 'string' ? reason : undefined;
}

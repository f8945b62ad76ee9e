import { type ContentPart, isRecord, preview, textOf, unknownOptions } from '../../../core/src';
import { malformed } from '../shared/error';
import {
  type Answer,
  approvalOf,
  type Fields,
  fieldsOf,
  idIn,
  listIn,
  notInline,
  openRequest,
  textIn,
  toAttachment,
  toDecisions,
  toInput,
  type UiRequest,
  type UiRequestOptions,
  unknownPart,
} from '../shared/request';
import { jsonOrText } from '../shared/shown';

/** The ids that an AG-UI response gives back to its client. */
export interface AgUiRun {
  threadId: string;
  runId: string;
  /** The calls that the page holds from earlier turns, whose ids no new call may take. */
  earlierCallIds?: string[];
  /** For each call that the page answered, the id of the message in which it did. */
  answers?: [toolCallId: string, messageId: string][];
}

const PAYLOAD = ['approved', 'message', 'editedArgs'];

/**
 * Reads AG-UI's `RunAgentInput`: its newest message, or its answers to interrupts and to calls.
 * History, state, context and tools are ignored. A bad request rejects with a `UiRequestError`.
 */
export async function readAgUiRequest(
  request: Request,
  options: UiRequestOptions = {},
): Promise<UiRequest & { run: AgUiRun }> {
  const body = await openRequest('readAgUiRequest', request, options);
  const conversationId = idIn(body.threadId, '"threadId"');
  const runId = idIn(body.runId, '"runId"');
  const messages = listIn(body.messages, '"messages"');
  const turnStart = messages.findLastIndex(({ role }) => role === 'user') + 1;
  const earlierCallIds = callsIn(messages.slice(0, turnStart))
    .map(({ id }) => id)
    .filter((id) => typeof id === 'string');
  const run = { threadId: conversationId, runId, earlierCallIds };
  const resume = listIn(body.resume ?? [], '"resume"');

  // A client that keeps no replies sends the paused turn's own message with its decisions.
  const newest = messages.at(-1);
  const keepsReplies = messages.some(({ role }) => role === 'assistant');
  if (newest?.role === 'user' && (resume.length === 0 || keepsReplies)) {
    if (resume.some(({ status }) => status !== 'cancelled')) {
      throw malformed('A new message cancels what waits. Send the decisions first, on their own.');
    }
    return { conversationId, run, input: toInput(partsOf(newest.content)) };
  }

  const turn = messages.slice(turnStart);
  const replies = repliesIn(turn);
  const shownIds = pendingIdsIn(turn);
  const all = [...resume.map(decisionOf), ...replies.map((reply) => answerOf(reply, shownIds))];
  const answers = replies.map(({ toolCallId, id }): [string, string] => [
    idIn(toolCallId, '"toolCallId"'),
    idIn(id, `A message's "id"`),
  ]);
  return { conversationId, run: { ...run, answers }, decisions: toDecisions(all, options) };
}

function partsOf(content: unknown): ContentPart[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return listIn(content, `A "content" that is not text`).map(({ type, text, source, metadata }) => {
    if (type === 'text') return { type, text: textIn(text, `A part's "text"`) };
    if (!isRecord(source)) throw unknownPart(type);
    if (source.type !== 'data') throw notInline();
    return toAttachment(source.mimeType, source.value, fieldsOf(metadata).filename);
  });
}

function decisionOf({ interruptId, status, payload }: Fields): Answer {
  const callId = idIn(interruptId, '"interruptId"');
  if (status === 'cancelled') return [callId, { approved: false }];
  if (status !== 'resolved') throw malformed('"status" must be resolved or cancelled.');
  // An edit under another name would be lost, and the call would run as it was.
  const [unknown] = unknownOptions(fieldsOf(payload), PAYLOAD);
  if (unknown !== undefined) {
    throw malformed(`A payload has no field ${preview(unknown)}. Use ${PAYLOAD.join(', ')}.`);
  }
  const { approved, message, editedArgs } = fieldsOf(payload);
  return [callId, approvalOf(approved, message, editedArgs)];
}

/** The server marks each result that it has, so any other is the page's answer. */
function repliesIn(turn: Fields[]): Fields[] {
  const results = turn.filter(({ role }) => role === 'tool');
  const marked = results.filter(({ metadata }) => fieldsOf(metadata).toolwright);
  const known = new Set(marked.map(({ toolCallId }) => toolCallId));
  return results.filter(({ toolCallId }) => !known.has(toolCallId));
}

function callsIn(messages: Fields[]): Fields[] {
  return messages.flatMap(({ toolCalls }) => listIn(toolCalls ?? [], '"toolCalls"'));
}

function pendingIdsIn(turn: Fields[]): Map<unknown, unknown> {
  return new Map(
    callsIn(turn).map((one) => [one.id, fieldsOf(fieldsOf(one.metadata).toolwright).pendingId]),
  );
}

function answerOf({ toolCallId, content, error }: Fields, shownIds: Map<unknown, unknown>): Answer {
  const callId = idIn(shownIds.get(toolCallId) ?? toolCallId, '"toolCallId"');
  if (error) return [callId, approvalOf(false, error, undefined)];
  const parts = partsOf(content);
  if (parts.some(({ type }) => type !== 'text')) throw malformed("A tool's answer must be text.");
  return [callId, { approved: true, result: jsonOrText(textOf(parts)) }];
}

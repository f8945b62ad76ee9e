import type { ContentPart } from '../../../core/src';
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
import { editIn } from './edit';

/**
 * Reads what the AI SDK's chat client posts: its newest message, or the decisions on it. The
 * history is ignored. A bad request rejects with a `UiRequestError`.
 *
 * A call is edited by a change to its part's `input`, or by `arguments` on its `approval`.
 */
export async function readUiMessageRequest(
  request: Request,
  options: UiRequestOptions = {},
): Promise<UiRequest> {
  const body = await openRequest('readUiMessageRequest', request, options);
  const conversationId = idIn(body.id, '"id"');
  // The AI SDK's guide to storing chats has the client send `message` alone.
  const newest = listIn(body.messages ?? (body.message && [body.message]), '"messages"').at(-1);
  const parts = newest ? listIn(newest.parts, `A message's "parts"`) : [];
  if (newest?.role === 'user') return { conversationId, input: toInput(parts.flatMap(contentOf)) };
  const answers = newest?.role === 'assistant' ? parts.flatMap(answersIn) : [];
  return { conversationId, decisions: toDecisions(answers, options) };
}

function contentOf({ type, text, url, mediaType, filename }: Fields): ContentPart[] {
  if (type === 'text') return [{ type, text: textIn(text, `A part's "text"`) }];
  // The page's own data, which the AI SDK does not show a model either.
  if (typeof type === 'string' && type.startsWith('data-')) return [];
  if (type !== 'file') throw unknownPart(type);
  const [, data] = /^data:[^,]*;base64,(.*)$/s.exec(textIn(url, `A file's "url"`)) ?? [];
  if (data === undefined) throw notInline();
  // A browser gives no type to a file whose extension it does not know.
  return [toAttachment(mediaType || 'application/octet-stream', data, filename)];
}

function answersIn(part: Fields): Answer[] {
  if (part.state === 'approval-responded') {
    const { id, approved, reason } = fieldsOf(part.approval);
    const edited = approved === true ? editIn(part) : undefined;
    return [[idIn(id, `An approval's "id"`), approvalOf(approved, reason, edited)]];
  }
  // The server marks each result that it has, so any other is the page's answer.
  if (part.providerExecuted === true) return [];
  if (part.state !== 'output-available' && part.state !== 'output-error') return [];
  const { pendingId = part.toolCallId } = fieldsOf(fieldsOf(part.callProviderMetadata).toolwright);
  const decision =
    part.state === 'output-error'
      ? approvalOf(false, part.errorText, undefined)
      : { approved: true, result: part.output ?? null };
  return [[idIn(pendingId, '"toolCallId"'), decision]];
}

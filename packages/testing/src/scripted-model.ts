import {
  clip,
  cloneJson,
  type Model,
  type ModelReply,
  type ModelRequest,
  textOf,
} from '../../core/src';

type Reply = string | ModelReply | Error;

/** A text, a whole reply, an error to throw, or a function of the request that gives one. */
export type ScriptedReply = Reply | ((request: ModelRequest) => Reply | Promise<Reply>);

/** A model that follows a script, and keeps its requests. */
export interface ScriptedModel extends Model {
  /** Every request so far, with its messages as they were at that moment. */
  readonly requests: ModelRequest[];
}

/** A model that gives these replies in order. Past the last, it says which request went unanswered. */
export function scriptedModel(replies: readonly ScriptedReply[]): ScriptedModel {
  const requests: ModelRequest[] = [];
  return {
    requests,
    async generate(request) {
      const step = replies[requests.length];
      requests.push({ ...request, messages: cloneJson(request.messages) });
      if (step === undefined) throw scriptRanOut(replies.length, requests.length, request);

      const given = typeof step === 'function' ? await step(request) : step;
      if (isError(given)) throw given;
      const reply = typeof given === 'string' ? { text: given } : given;
      if (reply.text) request.onText?.(reply.text);
      return reply;
    },
  };
}

function isError(reply: Reply): reply is Error {
  return typeof reply === 'object' && 'message' in reply && 'name' in reply;
}

function scriptRanOut(length: number, asked: number, { messages }: ModelRequest): Error {
  const last = messages.findLast((message) => message.role !== 'system');
  const about = last
    ? ` The request ends with this ${last.role} message: "${clip(textOf(last.content), 300)}".`
    : '';
  return new Error(
    `scriptedModel ran out of replies: its script has ${length}, and this is request ${asked}.` +
      `${about} Add a reply for it; a chain asks again after every batch of tool calls.`,
  );
}

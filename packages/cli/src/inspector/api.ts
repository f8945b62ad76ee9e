import { DEFAULT_MAX_TRACE_CHARS } from '../../../agent/src';
import type { Message } from '../../../core/src';
import { offeredTo, type ToolModule } from '../module/load-tools';
import type { CallEvent, Conversation, Session, View } from '../reports';
import { callTool, reportOf } from '../tool-reports';
import { modelViewOf } from '../trace/model-view';
import type { Store } from '../trace/store';
import { turnsOf } from '../trace/turns';
import { HttpError } from './gate';
import { ToolDetails } from './tool-details';

export interface Subjects {
  module: (ToolModule & { path: string }) | undefined;
  store: Store | undefined;
}

export type Body = Record<string, unknown>;

export interface Reply {
  /** Aborts when the page stops listening. */
  signal: AbortSignal;
  /** Sends a line of JSON ahead of the route's own value. */
  send(event: CallEvent): Promise<void>;
}

export type Route = (body: Body, reply: Reply) => unknown;

const MODES: unknown[] = ['tail', 'span', 'all'];

/** What the page can ask. Nothing here writes to the store. */
export function createApi(subjects: Subjects): Record<string, Route> {
  const module = () => subjects.module ?? notFound('The inspector was started without a module.');
  const store = () => subjects.store ?? notFound('The inspector was started without --memory.');

  let details: ToolDetails | undefined;
  async function tools(): Promise<ToolDetails> {
    const view = await offeredTo(module());
    if (details?.offered === view.offered) return details;
    return (details = new ToolDetails({ tools: view, deps: module().deps }));
  }

  // Views are tried on the conversation as the page last loaded it.
  let opened: { id: string; messages: Message[] } | undefined;
  const open = async (id: string) => (opened = { id, messages: await store().recall(id) });

  return {
    session: (): Session => ({
      module: subjects.module?.path,
      memory: subjects.store?.label,
      maxTraceChars: DEFAULT_MAX_TRACE_CHARS,
    }),
    tools: async () => (await tools()).list(),
    tool: async (body) =>
      (await tools()).detail(text(body, 'name')) ?? notFound('No tool has this name.'),

    async call(body, { signal, send }): Promise<CallEvent> {
      const result = await callTool(module(), {
        name: text(body, 'name'),
        arguments: text(body, 'arguments'),
        approved: body.approved === true,
        approvedArguments: body.approved === true ? body.approvedArguments : undefined,
        signal,
        onProgress: (progress) => send({ progress }),
      });
      return { result: reportOf(result) };
    },

    conversations: () => store().list(),

    async conversation(body): Promise<Conversation> {
      const { id, messages } = await open(text(body, 'id'));
      return { id, turns: turnsOf(messages) };
    },

    async view(body) {
      const [id, messageId] = [text(body, 'id'), text(body, 'messageId')];
      const { messages } = opened?.id === id ? opened : await open(id);
      const message = messages.find((one) => one.id === messageId);
      if (message?.role !== 'user') return notFound('The conversation has no such turn.');
      return modelViewOf(message, viewIn(body), amount(body, 'maxTraceChars'));
    },
  };
}

function viewIn(body: Body): View {
  const { mode, spanIds } = body;
  if (!MODES.includes(mode)) throw new HttpError(400, 'mode must be tail, span or all.');
  if (!Array.isArray(spanIds)) throw new HttpError(400, 'spanIds must be a list.');
  return { mode: mode as View['mode'], chars: amount(body, 'chars'), spanIds };
}

function text(body: Body, key: string): string {
  if (typeof body[key] === 'string') return body[key];
  throw new HttpError(400, `${key} must be text.`);
}

function amount(body: Body, key: string): number {
  if (typeof body[key] === 'number' && body[key] >= 0) return body[key];
  throw new HttpError(400, `${key} must be a number of 0 or more.`);
}

function notFound(message: string): never {
  throw new HttpError(404, message);
}

import { DEFAULT_MAX_TRACE_CHARS } from '../../../agent/src';
import { lazy } from '../../../core/src';
import { offeredTo, type ToolModule } from '../module/load-tools';
import type { CallEvent, Problem, Session, View } from '../reports';
import { callTool, reportOf } from '../tool-reports';
import { modelViewOf } from '../trace/model-view';
import { sentRequest } from '../trace/sent';
import type { Store } from '../trace/store';
import { Conversations } from './conversations';
import { HttpError } from './gate';
import { noteCall, PageRuns } from './page-runs';
import { ToolDetails } from './tool-details';

export interface Subjects {
  module: (ToolModule & { path: string }) | undefined;
  store: Store | undefined;
  problems: readonly Problem[];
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

  const noSuchTool = () => notFound('No tool has this name.');
  const runs = new PageRuns();

  let details: ToolDetails | undefined;
  async function tools(): Promise<ToolDetails> {
    const view = await offeredTo(module());
    if (details?.offered === view.offered) return details;
    return (details = new ToolDetails({ tools: view, deps: module().deps }));
  }

  const conversations = lazy(() => new Conversations(store()));

  async function turnIn(body: Body) {
    const { messages } = await conversations().reading(text(body, 'id'), body.reading);
    const messageId = text(body, 'messageId');
    const input = messages.find(({ id }) => id === messageId);
    return input?.role === 'user' ? { messages, input } : notFound('There is no such turn.');
  }

  return {
    session: (): Session => ({
      module: subjects.module?.path,
      memory: subjects.store?.label,
      maxTraceChars: DEFAULT_MAX_TRACE_CHARS,
    }),
    tools: async () => (await tools()).list(),
    tool: async (body) => (await tools()).detail(text(body, 'name')) ?? noSuchTool(),
    prompts: async (body) =>
      (await tools()).prompts(text(body, 'name'), runs.of(body.pageId)) ?? noSuchTool(),
    problems: () => subjects.problems,

    async call(body, { signal, send }): Promise<CallEvent> {
      const call = { name: text(body, 'name'), arguments: text(body, 'arguments') };
      const intermediate = runs.of(body.pageId);
      const result = await callTool(module(), {
        ...call,
        approved: body.approved === true,
        approvedArguments: body.approved === true ? body.approvedArguments : undefined,
        intermediate,
        signal,
        onProgress: (progress) => send({ progress }),
      });
      if (result.error?.code !== 'approval_required') noteCall(intermediate, call, result);
      return { result: reportOf(result) };
    },

    conversations: () => conversations().list(),
    search: (body) => conversations().search(text(body, 'query')),
    conversation: (body) => conversations().open(text(body, 'id')),

    async request(body) {
      const { messages, input } = await turnIn(body);
      return (
        sentRequest(messages, input, amount(body, 'index')) ?? notFound('There is no such request.')
      );
    },

    async view(body) {
      const layout = body.layout === 'append-only' ? 'append-only' : 'in-place';
      const { input } = await turnIn(body);
      return modelViewOf(input, viewIn(body), amount(body, 'maxTraceChars'), layout);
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

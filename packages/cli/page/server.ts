import { useEffect, useState } from 'preact/hooks';
import type {
  CallEvent,
  Conversation,
  ConversationRow,
  Found,
  ModelView,
  Problem,
  PromptReport,
  SentRequest,
  Session,
  ToolDetail,
  ToolList,
} from '../src/reports';

interface Answers {
  session: Session;
  tools: ToolList;
  tool: ToolDetail;
  prompts: PromptReport[];
  call: CallEvent;
  problems: Problem[];
  conversations: ConversationRow[];
  conversation: Conversation;
  search: Found;
  request: SentRequest;
  view: ModelView;
}

/** Tells this page's calls from those of another tab, or of the time before a reload. */
export const PAGE_ID = crypto.getRandomValues(new Uint32Array(2)).join();

/** How long lines may be read before the browser gets a turn, to draw and to take clicks. */
const MAX_BUSY_MS = 20;

/** Each line of the server's answer, as it arrives. */
export async function* ask<Route extends keyof Answers>(
  route: Route,
  body: object,
  signal: AbortSignal,
): AsyncGenerator<Answers[Route]> {
  const request = { method: 'POST', body: JSON.stringify(body), signal };
  const response = await fetch(`api/${route}${location.search}`, request).catch(() => {
    throw new Error('The inspector does not answer. Is "toolwright inspect" still running?');
  });
  if (!response.ok || !response.body) throw new Error(await response.text());

  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let begun = '';
  let restedAt = performance.now();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split('\n');
    lines[0] = begun + lines[0];
    begun = lines.pop() ?? '';
    for (const line of lines) yield JSON.parse(line) as Answers[Route];
    if (performance.now() - restedAt < MAX_BUSY_MS || document.hidden) continue;
    await new Promise((rested) => setTimeout(rested));
    restedAt = performance.now();
  }
}

export interface Loading<Value> {
  /** The last answer stays until the next has come, so that nothing flickers. */
  value?: Value | undefined;
  error?: string;
}

/** Asks again whenever the body changes. With no body it asks nothing. */
export function useAnswer<Route extends keyof Answers>(route: Route, body: object | undefined) {
  const [state, setState] = useState<Loading<Answers[Route]>>({});
  useEffect(() => {
    if (body === undefined) return setState({});
    const controller = new AbortController();
    const load = async () => {
      for await (const value of ask(route, body, controller.signal)) setState({ value });
    };
    load().catch((error: Error) => controller.signal.aborted || setState({ error: error.message }));
    return () => controller.abort();
  }, [route, JSON.stringify(body)]);
  return state;
}

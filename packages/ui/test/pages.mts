// Each protocol's real client behind one face, and a server for it on loopback.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { HttpAgent } from '@ag-ui/client';
import { serve } from '@hono/node-server';
import * as ai from 'ai';
import { Hono } from 'hono';
import * as ui from 'toolwright/ui';

const until = async (isDone) => {
  do await new Promise((resolve) => setTimeout(resolve, 2));
  while (!isDone());
};

class Chat extends ai.AbstractChat {}

/** Set up as the manual says, with the AI SDK's own rules for when to send. */
async function aiSdkPage(api, id, stored, onToolCall) {
  const state = {
    status: 'ready',
    messages: stored.length > 0 ? await ai.validateUIMessages({ messages: stored }) : [],
    pushMessage: (message) => (state.messages = [...state.messages, message]),
    replaceMessage: (at, message) => (state.messages = state.messages.with(at, message)),
    snapshot: (value) => JSON.parse(JSON.stringify(value)),
  };
  const chat = new Chat({
    id,
    state,
    onToolCall,
    transport: new ai.DefaultChatTransport({ api }),
    sendAutomaticallyWhen: (now) =>
      ai.lastAssistantMessageIsCompleteWithApprovalResponses(now) ||
      ai.lastAssistantMessageIsCompleteWithToolCalls(now),
  });
  const parts = () => chat.messages.filter((m) => m.role === 'assistant').flatMap((m) => m.parts);
  const calls = () => parts().filter(ai.isToolUIPart);
  const settle = async (sending) => {
    await sending;
    await until(() => ['ready', 'error'].includes(chat.status));
    if (chat.error) throw chat.error;
  };
  const STATES = {
    'approval-requested': 'asks approval',
    'output-available': 'ok',
    'output-error': 'failed',
    'output-denied': 'denied',
  };
  return {
    client: chat,
    say: (text) => settle(chat.sendMessage({ text })),
    async decide(...decisions) {
      const asked = calls().filter((part) => part.state === 'approval-requested');
      for (const [at, { approved, message, edit }] of decisions.entries()) {
        const { approval } = asked[at];
        if (edit) approval.arguments = edit;
        await chat.addToolApprovalResponse({ id: approval.id, approved, reason: message });
      }
      await settle();
    },
    answer({ result, error }) {
      const { toolCallId } = calls().findLast((part) => part.providerExecuted === false);
      const given = error ? { state: 'output-error', errorText: error } : { output: result };
      return settle(chat.addToolOutput({ toolCallId, ...given }));
    },
    stop: () => chat.stop(),
    view: () => ({
      texts: parts().flatMap((part) => (part.type === 'text' ? [part.text] : [])),
      calls: calls().map((part) => ({
        name: ai.getToolName(part),
        input: part.input,
        state: part.preliminary ? 'open' : (STATES[part.state] ?? 'open'),
        output: part.output ?? part.errorText,
      })),
    }),
    value: () => parts().find((part) => part.type === 'data-value')?.data,
  };
}

function agUiPage(url, threadId, { messages, interrupts, pendingToolCallIds, result }) {
  const agent = new HttpAgent({ url, threadId, initialMessages: messages });
  agent.pendingInterrupts = interrupts;
  let [unanswered, value, failure] = [pendingToolCallIds, result];
  agent.subscribe({
    onRunFinishedEvent: (end) => void ([unanswered, value] = [end.pendingToolCallIds, end.result]),
    onRunErrorEvent: ({ event }) => void (failure = new Error(event.message)),
  });
  async function run(resume) {
    failure = undefined;
    await agent.runAgent(resume?.length ? { resume } : {});
    if (failure) throw failure;
  }
  const said = () => agent.messages.filter(({ role }) => role === 'assistant');
  function stateOf(id) {
    const results = agent.messages.filter(({ toolCallId }) => toolCallId === id);
    expect(results.length).toBeLessThan(2);
    if (agent.pendingInterrupts.some(({ toolCallId }) => toolCallId === id)) {
      return { state: 'asks approval' };
    }
    if (results.length === 0) return { state: 'open' };
    const [{ content, metadata: { toolwright: { ok, errorCode } = {} } = {} }] = results;
    if (errorCode === 'denied') return { state: 'denied' };
    return {
      state: ok ? 'ok' : 'failed',
      output: /^[[{]/.test(content) ? JSON.parse(content) : content,
    };
  }
  return {
    client: agent,
    say(content) {
      agent.addMessage({ id: randomUUID(), role: 'user', content });
      return run(
        agent.pendingInterrupts.map(({ id }) => ({ interruptId: id, status: 'cancelled' })),
      );
    },
    decide: (...decisions) =>
      run(
        decisions.map(({ edit, ...decision }, at) => ({
          interruptId: agent.pendingInterrupts[at].id,
          status: 'resolved',
          payload: { ...decision, editedArgs: edit },
        })),
      ),
    answer({ result = '', error }) {
      const [toolCallId] = unanswered;
      const content = JSON.stringify(result);
      agent.addMessage({ id: randomUUID(), role: 'tool', toolCallId, content, error });
      return run();
    },
    stop: () => agent.abortRun(),
    view: () => ({
      texts: said().flatMap(({ content }) => content || []),
      calls: said()
        .flatMap(({ toolCalls = [] }) => toolCalls)
        .map(({ id, function: { name, arguments: text } }) => ({
          name,
          input: JSON.parse(text),
          ...stateOf(id),
        })),
    }),
    value: () => value,
  };
}

export const AI_SDK = {
  name: 'the AI SDK',
  read: ui.readUiMessageRequest,
  respond: (stream, _, options) => ui.toUiMessageResponse(stream, options),
  load: ui.loadUiMessages,
  page: aiSdkPage,
};

export const AG_UI = {
  name: 'AG-UI',
  read: ui.readAgUiRequest,
  respond: (stream, { run }, options) => ui.toAgUiResponse(stream, { run, ...options }),
  load: ui.loadAgUiThread,
  page: agUiPage,
};

/** Call it at the top level. Its function serves a brain, and opens a page on it. */
export function useServer() {
  const routes = new Map();
  const app = new Hono().post('/:route', (c) => routes.get(c.req.param('route'))(c.req.raw));
  let server;
  beforeAll(async () => {
    server = serve({
      fetch: app.fetch,
      hostname: '127.0.0.1',
      port: 0,
      overrideGlobalObjects: false,
    });
    await once(server, 'listening');
  });
  afterAll(() => server.close().closeAllConnections());

  return async function open(protocol, brain, { deps, reading, onError, onToolCall } = {}) {
    const route = randomUUID();
    const sent = [];
    routes.set(route, async (request) => {
      const chat = await protocol.read(request, reading);
      const { conversationId, input, decisions } = chat;
      const stream = decisions
        ? brain.resumeStream({ conversationId, decisions, deps })
        : brain.stream(input, { conversationId, deps });
      const response = await protocol.respond(stream, chat, { onError });
      const tap = new TransformStream({
        transform: (bytes, out) => (sent.push(Buffer.from(bytes)), out.enqueue(bytes)),
      });
      return new Response(response.body.pipeThrough(tap), response);
    });
    const url = `http://127.0.0.1:${server.address().port}/${route}`;
    const stored = JSON.stringify(await protocol.load(brain, 'chat'));
    const page = await protocol.page(url, 'chat', JSON.parse(stored), onToolCall);
    /** All that the page was ever sent. */
    const wire = () => stored + Buffer.concat(sent);
    return { ...page, url, wire };
  };
}

import { type Context, Hono } from 'hono';
import { getCookie } from 'hono/cookie';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import type { PendingCall } from 'toolwright/agent';
import { loadUiMessages, readUiMessageRequest, toUiMessageResponse } from 'toolwright/ui';
import type { openDesk } from './desk';
import { findUser, isReviewer, type User, USERS } from './users';

function refuse(status: 401 | 403 | 409, message: string): never {
  throw new HTTPException(status, { message });
}

/** Replace this with your own sessions. Here a cookie simply names the user. */
const signedIn = (c: Context) => findUser(getCookie(c, 'user')) ?? refuse(401, 'Sign in first.');

/** A chat is open to its owner and to reviewers. */
function accessTo(c: Context) {
  const [user, owner] = [signedIn(c), findUser(c.req.param('owner'))];
  if (owner && (user === owner || isReviewer(user))) return { user, owner };
  return refuse(403, 'This chat is not yours.');
}

/** The client chooses a chat's id, so the id counts only under its owner. */
const conversationOf = (owner: User, chatId: string) => `${owner.id}/${chatId}`;

/** The owner answers questions. Approval takes a reviewer, and not in their own chat. */
const mayDecide = (user: User, owner: User, call: PendingCall) =>
  call.kind === 'result' ? user === owner : isReviewer(user) && user !== owner;

export function createApp({ brain, audit, modelLabel }: ReturnType<typeof openDesk>) {
  const app = new Hono();
  app.use(secureHeaders({ contentSecurityPolicy: { defaultSrc: ["'self'"] } }));

  app.get('/api/desk', (c) => c.json({ users: USERS, modelLabel }));

  app.get('/api/chats/:owner/:id', async (c) => {
    const { owner } = accessTo(c);
    return c.json(await loadUiMessages(brain, conversationOf(owner, c.req.param('id'))));
  });

  app.post('/api/chats/:owner', async (c) => {
    const { user, owner } = accessTo(c);
    const request = c.req.raw;
    const chat = await readUiMessageRequest(request, { by: user.id, allowEdits: isReviewer(user) });
    const conversationId = conversationOf(owner, chat.conversationId);
    // Tools act for the chat's owner, whoever approves them.
    const turn = { conversationId, deps: owner };

    if (!chat.decisions) {
      if (user !== owner) refuse(403, 'Only its owner writes in a chat.');
      return toUiMessageResponse(brain.stream(chat.input, { ...turn, signal: request.signal }));
    }
    const pending = await brain.pending(conversationId);
    for (const id of Object.keys(chat.decisions)) {
      const call = pending.find(({ callId }) => callId === id);
      if (!call) refuse(409, 'That no longer waits for a decision.');
      if (!mayDecide(user, owner, call)) refuse(403, 'That is not yours to decide.');
    }
    const stream = brain.resumeStream({ ...turn, decisions: chat.decisions });
    const response = await toUiMessageResponse(stream);
    // The customer waits for this reply, so reading a copy keeps it going if the reviewer leaves.
    response.clone().text().catch(console.error);
    return response;
  });

  app.get('/api/review', async (c) => {
    if (!isReviewer(signedIn(c))) refuse(403, 'This is for reviewers.');
    const waiting = [];
    for (const { id } of (await brain.memory.listConversations?.()) ?? []) {
      const approvals = (await brain.pending(id)).filter(({ kind }) => kind !== 'result');
      waiting.push(...approvals.map((call) => ({ conversationId: id, ...call })));
    }
    return c.json({ waiting, audit: audit.rows().slice(-50).reverse() });
  });

  return app;
}

// The AI SDK's chat client, bound to Preact. In React, `useChat` takes the same options.
import {
  AbstractChat,
  type ChatInit,
  type ChatState,
  DefaultChatTransport,
  isToolUIPart,
  type UIMessage,
} from 'ai';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { get } from './api';

export type Refund = { orderId: string; cents: number; cause: string };

type Tools = {
  list_orders: { input: object; output: { orders: { item: string }[] } };
  list_refunds: { input: object; output: { refunds: Refund[] } };
  ask_customer: { input: { question: string; choices: string[] }; output: { choice: string } };
  refund_order: { input: Refund; output: { refundedCents: number } };
};
export type DeskMessage = UIMessage<unknown, Record<string, never>, Tools>;

export class Chat extends AbstractChat<DeskMessage> {
  constructor(options: ChatInit<DeskMessage>, redraw: () => void) {
    const plain: ChatState<DeskMessage> = {
      status: 'ready',
      error: undefined,
      messages: [],
      pushMessage: (message) => void (state.messages = [...state.messages, message]),
      popMessage: () => void (state.messages = state.messages.slice(0, -1)),
      replaceMessage: (at, message) => void (state.messages = state.messages.with(at, message)),
      snapshot: (value) => structuredClone(value),
    };
    const state = new Proxy(plain, { set: (...change) => (redraw(), Reflect.set(...change)) });
    super({ ...options, state });
  }

  get isBusy() {
    return this.status === 'submitted' || this.status === 'streaming';
  }
}

/** The server marks each result that it has as `providerExecuted`. */
const isUnsentDecision = (part: DeskMessage['parts'][number]) =>
  isToolUIPart(part) &&
  (part.state === 'approval-responded' ||
    (part.state === 'output-available' && !part.providerExecuted));

export function useChat(ownerId: string, id: string) {
  const [, setDraws] = useState(0);
  const [problem, setProblem] = useState('');

  const chat: Chat = useMemo(() => {
    const options: ChatInit<DeskMessage> = {
      id,
      transport: new DefaultChatTransport({
        api: `/api/chats/${ownerId}`,
        // The server has the history, and reads only the newest message.
        prepareSendMessagesRequest: ({ messages }) => ({ body: { id, message: messages.at(-1) } }),
      }),
      // One reply's calls may wait for different people, so each decision is sent at once.
      sendAutomaticallyWhen: ({ messages }) => !!messages.at(-1)?.parts.some(isUnsentDecision),
      onFinish: ({ isError }) => isError || setProblem(''),
      // A refused decision still waits on the server, so the page goes back to what is stored.
      onError: ({ message }) => (setProblem(message), void reload().catch(() => {})),
    };
    return new Chat(options, () => setDraws((count) => count + 1));
  }, [ownerId, id]);

  async function reload() {
    const before = chat.messages;
    const stored = await get<DeskMessage[]>(`chats/${ownerId}/${encodeURIComponent(id)}`);
    if (!chat.isBusy && chat.messages === before) chat.messages = stored;
  }

  useEffect(() => void reload().catch(({ message }) => setProblem(message)), [chat]);
  return { chat, problem, reload };
}

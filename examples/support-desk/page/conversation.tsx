import { isToolUIPart } from 'ai';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { User } from '../users';
import { usePolling } from './api';
import { MessagePart } from './cards';
import { useChat } from './use-chat';

const SUGGESTIONS = {
  customer: ['It came broken. I would like my money back.', 'Show me all refunds.'],
  reviewer: ['Show me all refunds.'],
};

export function Conversation({ user, owner, id }: { user: User; owner: User; id: string }) {
  const { chat, problem, reload } = useChat(owner.id, id);
  const [draft, setDraft] = useState('');
  const { messages, lastMessage } = chat;
  const isOwner = user.id === owner.id;

  const awaitsReviewer = !!lastMessage?.parts.some(
    (part) => isToolUIPart(part) && part.state === 'approval-requested',
  );
  // The chat may go on in another browser, as when a reviewer decides.
  usePolling(reload, !chat.isBusy);

  const end = useRef<HTMLDivElement>(null);
  const size = JSON.stringify(lastMessage)?.length;
  useEffect(() => void end.current?.scrollIntoView(), [size, problem]);

  function send(event: Event) {
    event.preventDefault();
    void chat.sendMessage({ text: draft });
    setDraft('');
  }

  return (
    <main>
      <div class="messages" role="log">
        {messages.length === 0 && isOwner && (
          <div class="welcome">
            <h2>How can we help, {user.name}?</h2>
            {SUGGESTIONS[user.role].map((text) => (
              <button onClick={() => chat.sendMessage({ text })}>{text}</button>
            ))}
          </div>
        )}
        {messages.map((message) => (
          <article class={message.role}>
            {message.parts.map((part) => (
              <MessagePart {...{ part, chat, isOwner }} isNewest={message === lastMessage} />
            ))}
          </article>
        ))}
        {problem && <p role="alert">{problem}</p>}
        <div ref={end} />
      </div>
      {isOwner ? (
        <form class="composer row" onSubmit={send}>
          <input
            aria-label="Message"
            placeholder={awaitsReviewer ? 'A new message withdraws the refund' : 'Write a message'}
            value={draft}
            onInput={(event) => setDraft(event.currentTarget.value)}
          />
          <button class="primary" disabled={chat.isBusy || draft.trim() === ''}>
            Send
          </button>
        </form>
      ) : (
        <p class="composer note">You are reviewing {owner.name}’s chat.</p>
      )}
    </main>
  );
}

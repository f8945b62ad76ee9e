import { useState } from 'preact/hooks';
import type { Reduction, ShownMessage } from '../../src/reports';
import { count, figure } from '../../src/wording';
import { Attachments } from '../parts/attachments';
import { Text } from '../parts/text';

const PAGE = 100;

const REDUCTIONS: Record<Reduction, string> = {
  stub: 'cut to a stub',
  shortened: 'cut to its head and tail',
  fold: 'stands for folded work',
};

export function MessageList({ messages }: { messages: ShownMessage[] }) {
  const [limit, setLimit] = useState(PAGE);
  const rest = messages.length - limit;
  return (
    <>
      {messages.slice(0, limit).map((message) => (
        <MessageCard message={message} />
      ))}
      {rest > 0 && (
        <button onClick={() => setLimit(limit + 5 * PAGE)}>
          Show more ({count(rest, 'message')} left)
        </button>
      )}
    </>
  );
}

function MessageCard({ message }: { message: ShownMessage }) {
  const { role, position, unlisted, answers, isError, chars, textIs } = message;
  const change = changeOf(message);
  return (
    <article class="message" data-role={role}>
      <header class="line">
        <span class="role">{role}</span>
        {position && <code class="muted">{position}</code>}
        {answers && <span class="muted clip">answers {answers}</span>}
        {isError && (
          <span class="badge" data-state="failed">
            error
          </span>
        )}
        {change && (
          <span class="badge" data-state="pending">
            {change}
          </span>
        )}
        {textIs === 'missing' && (
          <span class="muted">
            {unlisted ? count(unlisted, 'older message') : 'text not stored'}
          </span>
        )}
        <span class="muted cost end">{chars.toLocaleString('en-US')}</span>
      </header>
      {textIs === 'stored' ? (
        <details>
          <summary>The stored message, which is not what was sent</summary>
          <Body message={message} />
        </details>
      ) : (
        <Body message={message} />
      )}
    </article>
  );
}

function changeOf({ reduced, chars, storedChars }: ShownMessage): string | undefined {
  const how = reduced && REDUCTIONS[reduced];
  if (storedChars === undefined) return how;
  return `${how ?? (storedChars > chars ? 'shortened' : 'lengthened')} from ${figure(storedChars)}`;
}

function Body({ message: { text, attachments, calls } }: { message: ShownMessage }) {
  return (
    <>
      {text && <Text text={text} exact />}
      <Attachments parts={attachments} />
      {calls.map((call) => (
        <div>
          <div class="line">
            <span class="name">{call.name}</span>
            <span class="muted clip">{call.id}</span>
          </div>
          <Text text={call.arguments} exact />
        </div>
      ))}
    </>
  );
}

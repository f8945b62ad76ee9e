import { useState } from 'preact/hooks';
import type { ShownMessage } from '../../src/reports';
import { count } from '../../src/wording';
import { Pictures, Text } from '../parts/text';

const PAGE = 100;

export function Messages({ messages }: { messages: ShownMessage[] }) {
  const [limit, setLimit] = useState(PAGE);
  const added = messages.slice(1);
  const chars = added.reduce((sum, message) => sum + message.chars, 0);
  const rest = messages.length - limit;
  return (
    <section class="messages" aria-label="Messages">
      <p class="muted" role="status">
        {added.length === 0
          ? 'Under this view, the trace adds nothing after the user’s message.'
          : `The trace adds ${count(added.length, 'message')} and ${count(chars, 'character')} after the user’s message.`}
      </p>
      {messages.slice(0, limit).map((message) => (
        <MessageCard message={message} />
      ))}
      {rest > 0 && (
        <button onClick={() => setLimit(limit + 5 * PAGE)}>
          Show more ({count(rest, 'message')} left)
        </button>
      )}
    </section>
  );
}

function MessageCard({ message }: { message: ShownMessage }) {
  const { role, text, images, calls, answers, isError, chars } = message;
  return (
    <article class="message" data-role={role}>
      <header class="line">
        <span class="role">{role}</span>
        {answers && <span class="muted clip">answers {answers}</span>}
        {isError && (
          <span class="badge" data-state="failed">
            error
          </span>
        )}
        <span class="muted cost end">{chars.toLocaleString('en-US')}</span>
      </header>
      {text && <Text text={text} exact />}
      <Pictures images={images} />
      {calls.map((call) => (
        <div>
          <div class="line">
            <span class="name">{call.name}</span>
            <span class="muted clip">{call.id}</span>
          </div>
          <Text text={call.arguments} exact />
        </div>
      ))}
    </article>
  );
}

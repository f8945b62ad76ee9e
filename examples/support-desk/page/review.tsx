import { useState } from 'preact/hooks';
import { euros, get, usePolling } from './api';
import type { Refund } from './use-chat';

interface Review {
  waiting: { conversationId: string; arguments: Refund }[];
  audit: {
    at: number;
    user: string;
    toolName: string;
    args: unknown;
    outcome: string;
    decidedBy?: string;
  }[];
}

const toneOf = (outcome: string) =>
  outcome === 'ok' ? 'good' : outcome.endsWith('_required') ? 'wait' : 'bad';

/** What only reviewers get: the refunds that wait, and the audit log. */
export function ReviewPanel() {
  const [review, setReview] = useState<Review>();
  usePolling(() => get<Review>('review').then(setReview), true);
  return (
    <aside>
      <h2>Waiting for you</h2>
      {review?.waiting.length === 0 && <p class="note">No refund is waiting.</p>}
      {review?.waiting.map(({ conversationId, arguments: { orderId, cents } }) => (
        <a class="card row spread" href={`#${conversationId}`}>
          <span>Refund of order {orderId}</span>
          <strong>{euros(cents)}</strong>
        </a>
      ))}
      <h2>Audit log</h2>
      <ol aria-label="Audit log">
        {review?.audit.map(({ at, user, toolName, args, outcome, decidedBy }) => (
          <li>
            <div class="row spread">
              <strong>{toolName}</strong>
              <span class={`badge ${toneOf(outcome)}`}>{outcome}</span>
            </div>
            <code>{JSON.stringify(args)}</code>
            <small>
              {new Date(at).toLocaleTimeString()} · for {user}
              {decidedBy && ` · decided by ${decidedBy}`}
            </small>
          </li>
        ))}
      </ol>
    </aside>
  );
}

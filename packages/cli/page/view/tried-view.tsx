import { useState } from 'preact/hooks';
import type { Conversation, Layout, Session, ShownMessage, Turn, View } from '../../src/reports';
import { count } from '../../src/wording';
import { Choices } from '../parts/choices';
import { Loaded } from '../parts/notices';
import { useAnswer } from '../server';
import { MessageList } from './messages';
import { Amount, ViewControls } from './view-controls';

const LAYOUTS: Layout[] = ['in-place', 'append-only'];

interface Props {
  conversation: Conversation;
  turn: Turn;
  session: Session;
}

/** What a turn's trace would put in a later turn's request, under any view. */
export function TriedView({ conversation: { id, reading, turns }, turn, session }: Props) {
  // The settings start as those with which the next turn began.
  const used = turns[turns.indexOf(turn) + 1]?.requests[0] ?? turn.requests[0];
  const [layout, setLayout] = useState(used?.layout ?? 'in-place');
  const [tried, setTried] = useState<View>();
  const [maxTraceChars, setMaxTraceChars] = useState(used?.maxTraceChars ?? session.maxTraceChars);
  const view = tried ?? turn.view;
  const answer = useAnswer('view', {
    id,
    messageId: turn.messageId,
    ...view,
    maxTraceChars,
    layout,
    reading,
  });
  return (
    <div class="columns view">
      <section class="card controls" aria-label="View">
        <header>
          <h2>View</h2>
          {tried ? (
            <button class="small end" onClick={() => setTried(undefined)}>
              Back to the stored view
            </button>
          ) : (
            <span class="chip end">as stored</span>
          )}
        </header>
        <ViewControls turn={turn} view={view} costs={answer.value?.costs} onChange={setTried} />
        <Amount label="maxTraceChars" value={maxTraceChars} onChange={setMaxTraceChars}>
          A request’s traces share this limit, the newest first.
          {layout === 'append-only' && ' Earlier turns get a third of it.'}
        </Amount>
        <Choices label="Layout" options={LAYOUTS} value={layout} onChange={setLayout} />
      </section>
      <Loaded answer={answer}>{({ messages }) => <Added messages={messages} />}</Loaded>
    </div>
  );
}

function Added({ messages }: { messages: ShownMessage[] }) {
  const added = messages.slice(1);
  const chars = added.reduce((sum, message) => sum + message.chars, 0);
  return (
    <section class="messages" aria-label="Messages">
      <p class="muted" role="status">
        {added.length === 0
          ? 'Under this view, the trace adds nothing after the user’s message.'
          : `The trace adds ${count(added.length, 'message')} and ${count(chars, 'character')} after the user’s message.`}
      </p>
      <MessageList messages={messages} />
    </section>
  );
}

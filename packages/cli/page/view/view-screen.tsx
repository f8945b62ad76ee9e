import { useState } from 'preact/hooks';
import type { Conversation, Turn, View } from '../../src/reports';
import { Empty, Loaded } from '../parts/notices';
import { excerpt } from '../parts/text';
import { moveTo, type ScreenProps } from '../place';
import { useAnswer } from '../server';
import { Messages } from './messages';
import { Amount, ViewControls } from './view-controls';

type Props = ScreenProps & { conversation: Conversation };

export function ViewScreen(props: Props) {
  const { turns } = props.conversation;
  const turn =
    turns.find(({ messageId }) => messageId === props.place.turn) ??
    turns.findLast(({ records }) => records > 0) ??
    turns.at(-1);
  if (!turn) return <Empty title="This conversation has no turns" />;
  return (
    <main class="page">
      <header class="heading">
        <div class="line">
          <h1>Model’s view</h1>
          <select
            class="end turns"
            aria-label="Turn"
            value={turn.messageId}
            onInput={(event) => moveTo({ turn: event.currentTarget.value })}
          >
            {turns.map(({ messageId, input }, at) => (
              <option value={messageId}>{`Turn ${at + 1}: ${excerpt(input)}`}</option>
            ))}
          </select>
        </div>
        <p class="description">
          What this turn’s trace puts in later requests. Trying a view changes nothing stored.
        </p>
      </header>
      <TurnView key={turn.messageId} {...props} turn={turn} />
    </main>
  );
}

function TurnView({ conversation: { id }, turn, session, revision }: Props & { turn: Turn }) {
  const [tried, setTried] = useState<View>();
  const [maxTraceChars, setMaxTraceChars] = useState(session.maxTraceChars);
  const view = tried ?? turn.view;
  const answer = useAnswer('view', {
    id,
    messageId: turn.messageId,
    ...view,
    maxTraceChars,
    revision,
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
        </Amount>
      </section>
      <Loaded answer={answer}>{({ messages }) => <Messages messages={messages} />}</Loaded>
    </div>
  );
}

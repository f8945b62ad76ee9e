import type { Conversation } from '../../src/reports';
import { Choices } from '../parts/choices';
import { Empty } from '../parts/notices';
import { excerpt } from '../parts/text';
import { moveTo, type ScreenProps } from '../place';
import { SentView } from './sent-view';
import { TriedView } from './tried-view';

const [SENT, TRIED] = ['What was sent', 'Try a view'];
/** In the address, it stands in place of a request's number. */
const TRYING = 'try';

type Props = ScreenProps & { conversation: Conversation };

export function ViewScreen(props: Props) {
  const { turns } = props.conversation;
  const turn =
    turns.find(({ messageId }) => messageId === props.place.turn) ??
    turns.findLast(({ records, requests }) => records + requests.length > 0) ??
    turns.at(-1);
  if (!turn) return <Empty title="This conversation has no turns" />;
  const { request = turn.requests.length > 0 ? undefined : TRYING } = props.place;
  const isTrying = request === TRYING;
  return (
    <main class="page">
      <header class="heading">
        <div class="line wrap">
          <h1>Model’s view</h1>
          <Choices
            label="Subject"
            options={[SENT, TRIED]}
            value={isTrying ? TRIED : SENT}
            onChange={(one) => moveTo({ request: one === TRIED ? TRYING : 'last' }, 'jump')}
          />
          <select
            class="end turns"
            aria-label="Turn"
            value={turn.messageId}
            onInput={(event) =>
              moveTo({
                turn: event.currentTarget.value,
                row: undefined,
                request: isTrying ? TRYING : undefined,
              })
            }
          >
            {turns.map(({ messageId, input }, at) => (
              <option value={messageId}>{`Turn ${at + 1}: ${excerpt(input)}`}</option>
            ))}
          </select>
        </div>
        <p class="description">
          {isTrying
            ? 'What this turn’s trace would put in a later request. Trying a view changes nothing stored.'
            : 'Each request that this turn made of a model.'}
        </p>
      </header>
      {isTrying ? (
        <TriedView key={turn.messageId} {...props} turn={turn} />
      ) : (
        <SentView key={turn.messageId} {...props} turn={turn} request={request} />
      )}
    </main>
  );
}

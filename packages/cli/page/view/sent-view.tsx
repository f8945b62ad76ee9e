import type { Conversation, RequestRow, SentRequest, Turn } from '../../src/reports';
import { count, duration, tokens } from '../../src/wording';
import { Facts } from '../parts/facts';
import { Empty, Loaded } from '../parts/notices';
import { excerpt } from '../parts/text';
import { VirtualList } from '../parts/virtual-list';
import { moveTo } from '../place';
import { useAnswer } from '../server';
import { MessageList } from './messages';

const ROW_HEIGHT = 30;

interface Props {
  conversation: Conversation;
  turn: Turn;
  request: string | undefined;
}

/** A turn's own requests, one at a time. */
export function SentView({ conversation: { id, reading }, turn, request }: Props) {
  const { requests, messageId } = turn;
  const index = requests[Number(request)] ? Number(request) : requests.length - 1;
  const row = requests[index];
  const answer = useAnswer('request', row && { id, reading, messageId, index });
  if (!row) {
    return (
      <Empty title="No request of this turn is stored">
        An earlier release stored none, and a running turn stores each with its first call.
      </Empty>
    );
  }
  return (
    <div class="columns view">
      <section class="card controls" aria-label="Requests">
        <header>
          <h2>{count(requests.length, 'request')}</h2>
          <span class="muted cost end">characters</span>
        </header>
        <div
          class="spans requests"
          style={{ height: `${Math.min(requests.length, 9) * ROW_HEIGHT}px` }}
        >
          <VirtualList
            label="Requests"
            items={requests}
            rowHeight={ROW_HEIGHT}
            active={index}
            onMove={(_, at) => moveTo({ turn: messageId, request: String(at) })}
          >
            {(one) => (
              <>
                <span class="muted cost">{requests.indexOf(one) + 1}</span>
                <span class="clip">{excerpt(one.chain)}</span>
                {one.reductions && (
                  <span class="chip">{one.reductions.includes('fold') ? 'folded' : 'cut'}</span>
                )}
                {one.hasNoReply && <span class="issue">no reply</span>}
                <span class="muted cost end">{one.chars.toLocaleString('en-US')}</span>
              </>
            )}
          </VirtualList>
        </div>
        <Facts
          facts={{
            Model: row.model,
            Layout: row.layout,
            Tools: row.tools,
            Usage: row.usage && tokens(row.usage),
            Took: duration(row.end - row.start),
            Bound: row.maxContextChars && count(row.maxContextChars, 'character'),
          }}
        />
      </section>
      <Loaded answer={answer}>{(sent) => <Sent sent={sent} row={row} />}</Loaded>
    </div>
  );
}

function Sent({ sent: { messages, leftOut }, row }: { sent: SentRequest; row: RequestRow }) {
  const chars = messages.reduce((sum, message) => sum + message.chars, 0);
  const length = messages.reduce((sum, { unlisted = 1 }) => sum + unlisted, 0);
  const shortened = messages.filter((one) => (one.storedChars ?? 0) > one.chars).length;
  const hasFold = row.reductions?.includes('fold');
  return (
    <section class="messages" aria-label="Messages">
      <p class="muted" role="status">
        The request held {count(length, 'message')} and {count(chars, 'character')}.
        {shortened > 0 && ` It shortened ${count(shortened, 'message')}.`}
        {hasFold && ' A note stands for the earlier work that maxContextChars folded.'}
        {row.family === 'desk' && ' A desk joins them into one text, with labels between.'}
      </p>
      {messages.some(({ textIs }) => textIs) && (
        <p class="callout">
          The store has only the size of prompts, and of other text that is made for a request. To
          keep that text too, give the brain <code>keepRequests: true</code>.
        </p>
      )}
      {leftOut.length > 0 && (
        <details>
          <summary>
            {hasFold ? 'Folded or left out' : 'Left out'}: {count(leftOut.length, 'message')}
          </summary>
          <section class="messages" aria-label="Left out">
            <MessageList messages={leftOut} />
          </section>
        </details>
      )}
      <MessageList messages={messages} />
    </section>
  );
}

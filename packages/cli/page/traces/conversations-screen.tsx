import { useEffect, useMemo, useState } from 'preact/hooks';
import type { ConversationRow } from '../../src/reports';
import { Choices } from '../parts/choices';
import { Empty, Loaded, StateBadge } from '../parts/notices';
import { Sidebar } from '../parts/sidebar';
import { moveTo, type ScreenProps } from '../place';
import { useAnswer } from '../server';
import { ViewScreen } from '../view/view-screen';
import { TraceScreen } from './trace-screen';

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const FILTERS = ['All', 'Failed', 'Waiting'] as const;
const AT_THE_START = { turn: undefined, row: undefined, request: undefined };

/** The list of conversations, beside the chosen one's traces or the model's view of them. */
export function ConversationsScreen(props: ScreenProps) {
  const { session, place, revision } = props;
  const list = useAnswer('conversations', session.memory ? { revision } : undefined);
  const id = place.conversation ?? list.value?.[0]?.id;
  const opened = useAnswer('conversation', id === undefined ? undefined : { id, revision });
  // The newest is chosen once, and stays chosen when a newer one comes.
  useEffect(() => void (id !== place.conversation && moveTo({ conversation: id })));
  if (!session.memory) {
    return (
      <Empty title="No memory is open">
        Name a store to see its traces: <code>toolwright inspect --memory DIRECTORY-or-URL</code>
      </Empty>
    );
  }
  if (list.value?.length === 0) {
    return (
      <Empty title="No conversations yet">
        Run a brain with this memory, and then press <kbd>R</kbd>.
      </Empty>
    );
  }
  return (
    <Loaded answer={list}>
      {(rows) => (
        <>
          <Conversations rows={rows} chosen={id} show={place.show} />
          <Loaded answer={opened}>
            {(conversation) =>
              place.screen === 'view' ? (
                <ViewScreen key={conversation.id} conversation={conversation} {...props} />
              ) : (
                <TraceScreen key={conversation.id} conversation={conversation} place={place} />
              )
            }
          </Loaded>
        </>
      )}
    </Loaded>
  );
}

interface ListProps {
  rows: ConversationRow[];
  chosen: string | undefined;
  show: string | undefined;
}

function Conversations({ rows, chosen, show }: ListProps) {
  const [query, setQuery] = useState('');
  const filter = FILTERS.find((one) => one === show) ?? 'All';
  const setFilter = (one: string) => moveTo({ show: one === 'All' ? undefined : one });
  const listedAt = useMemo(() => performance.now(), [rows]);
  const needsReading = query !== '' || filter === 'Failed';
  const { value: found, error } = useAnswer(
    'search',
    needsReading ? { query, listedAt } : undefined,
  );
  const isCurrent = found?.query === query;
  const mentioned = useMemo(() => new Set(isCurrent ? found.mentions : []), [found, isCurrent]);
  const failed = useMemo(() => new Set(found?.failed), [found]);
  const admits = {
    All: () => true,
    Failed: ({ id }: ConversationRow) => failed.has(id),
    Waiting: ({ pending }: ConversationRow) => pending > 0,
  }[filter];

  return (
    <Sidebar
      noun="conversation"
      items={rows}
      chosen={chosen}
      nameOf={(row) => row.id}
      mentions={({ id }) => mentioned.has(id)}
      onQuery={setQuery}
      filter={{
        key: filter,
        admits,
        controls: <Choices label="Show" options={FILTERS} value={filter} onChange={setFilter} />,
      }}
      status={error ?? (needsReading && !isCurrent ? 'Reading the messages…' : undefined)}
      onChoose={(conversation, move) =>
        conversation === chosen || moveTo({ conversation, ...AT_THE_START }, move)
      }
    >
      {(row) => <Row row={row} />}
    </Sidebar>
  );
}

function Row({ row: { id, state, pending, updatedAt } }: { row: ConversationRow }) {
  const shown = pending > 0 && state !== 'awaited' ? 'pending' : state;
  return (
    <>
      <span class="line">
        <span class="name clip">{id}</span>
        {shown && shown !== 'succeeded' && <StateBadge state={shown} />}
      </span>
      <span class="muted clip">{TIME.format(updatedAt)}</span>
    </>
  );
}

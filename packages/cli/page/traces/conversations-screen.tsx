import type { ConversationRow } from '../../src/reports';
import { Empty, Loaded, StateBadge } from '../parts/notices';
import { Sidebar } from '../parts/sidebar';
import { moveTo, type ScreenProps } from '../place';
import { useAnswer } from '../server';
import { ViewScreen } from '../view/view-screen';
import { TraceScreen } from './trace-screen';

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** The list of conversations, beside the chosen one's traces or the model's view of them. */
export function ConversationsScreen(props: ScreenProps) {
  const { session, place, revision } = props;
  const list = useAnswer('conversations', session.memory ? { revision } : undefined);
  const id = place.conversation ?? list.value?.[0]?.id;
  const opened = useAnswer('conversation', id === undefined ? undefined : { id, revision });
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
          <Sidebar
            noun="conversation"
            items={rows}
            chosen={id}
            nameOf={(row) => row.id}
            onChoose={(conversation) => moveTo({ conversation, turn: undefined })}
          >
            {(row) => <Row row={row} />}
          </Sidebar>
          <Loaded answer={opened}>
            {(conversation) =>
              place.screen === 'view' ? (
                <ViewScreen key={conversation.id} conversation={conversation} {...props} />
              ) : (
                <TraceScreen key={conversation.id} conversation={conversation} turn={place.turn} />
              )
            }
          </Loaded>
        </>
      )}
    </Loaded>
  );
}

function Row({ row }: { row: ConversationRow }) {
  return (
    <>
      <span class="line">
        <span class="name clip">{row.id}</span>
        {row.pending > 0 && <StateBadge state="pending" />}
      </span>
      <span class="muted clip">{TIME.format(row.updatedAt)}</span>
    </>
  );
}

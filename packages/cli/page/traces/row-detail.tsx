import type { ComponentChildren } from 'preact';
import type { CallNode } from '../../src/reports';
import { safeText } from '../../src/safe-text';
import { duration } from '../../src/wording';
import { StateBadge } from '../parts/notices';
import { Pictures, Text } from '../parts/text';
import { linkTo } from '../place';
import { type Row, stateOf } from './rows';

const TITLES = { text: 'The model said', answer: 'Answer' };

export function RowDetail({ row }: { row: Row }) {
  const { node, turn } = row;
  const state = stateOf(row);
  const title =
    'name' in node
      ? node.name
      : node.kind === 'turn'
        ? `Turn ${row.turnNumber}`
        : TITLES[node.kind];
  return (
    <aside class="detail stack" aria-label="Details" tabIndex={0}>
      <header class="line wrap">
        <h2 class={node.kind === 'call' ? 'name' : undefined}>{title}</h2>
        {state && <StateBadge state={state} />}
      </header>
      <dl>
        {Object.entries(factsOf(row)).map(
          ([term, value]) =>
            value !== undefined && (
              <>
                <dt>{term}</dt>
                <dd>{value.toLocaleString('en-US')}</dd>
              </>
            ),
        )}
      </dl>
      {node.kind === 'call' && <CallParts call={node} />}
      {node.kind === 'turn' && (
        <>
          <Part title="Input">
            <Text text={node.text} />
          </Part>
          {turn.answer !== undefined && (
            <Part title="Answer">
              <Text text={turn.answer} />
            </Part>
          )}
        </>
      )}
      {(node.kind === 'text' || node.kind === 'answer') && <Text text={node.text} />}
      <a href={linkTo({ screen: 'view', turn: turn.messageId })}>
        What the model sees of this turn →
      </a>
    </aside>
  );
}

function factsOf({ node, turn }: Row): Record<string, string | number | undefined> {
  const Started =
    node.kind === 'turn'
      ? new Date(node.start).toLocaleString()
      : `${duration(node.start - turn.start)} into the turn`;
  const timing = { Started, Took: duration(node.end - node.start) };
  switch (node.kind) {
    case 'turn':
      return { ...timing, Records: turn.records, Characters: turn.chars, Message: turn.messageId };
    case 'span':
      return { ...timing, Records: node.records, Characters: node.chars, Span: node.spanId };
    case 'call':
      return { ...timing, Call: node.callId, Code: node.errorCode };
    default:
      return { When: Started };
  }
}

function CallParts({ call }: { call: CallNode }) {
  return (
    <>
      {call.state === 'pending' && (
        <p class="callout">
          This call has not run. Your application decides on it, with <code>brain.resume</code>.
        </p>
      )}
      {call.reason && (
        <Part title="Reason">
          <blockquote>{safeText(call.reason)}</blockquote>
        </Part>
      )}
      <Part title="Arguments">
        <Text text={call.arguments} />
      </Part>
      {call.result !== undefined && (
        <Part title="Result">
          <Text text={call.result} />
          <Pictures images={call.images} />
        </Part>
      )}
      {call.fullText && (
        <Part title="Whole result, of which the model got the above">
          <Text text={call.fullText} />
        </Part>
      )}
    </>
  );
}

function Part({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="part" aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

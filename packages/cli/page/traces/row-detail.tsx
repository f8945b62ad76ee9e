import type { CallNode, NodeState, Turn } from '../../src/reports';
import { safeText } from '../../src/safe-text';
import { whyItFailed, whyItWaits } from '../../src/trace/reasons';
import { duration, roomMade, tokens } from '../../src/wording';
import { Attachments } from '../parts/attachments';
import { type FactList, Facts } from '../parts/facts';
import { StateBadge } from '../parts/notices';
import { Part } from '../parts/part';
import { Text } from '../parts/text';
import { linkTo } from '../place';
import { type Row, stateOf } from './rows';

const TITLES = {
  text: 'The model said',
  correction: 'The model was corrected',
  answer: 'Answer',
  value: 'Typed value',
  cause: 'Cause',
};

const CALLOUTS: Partial<Record<NodeState, string>> = {
  pending: 'This call has not run. Your application decides on it, with brain.resume.',
  awaited: 'This call is external. Your application gives its result, with brain.resume.',
  running: 'This call has been made, and has no result yet.',
};

export function RowDetail({ row }: { row: Row }) {
  const { node, turn } = row;
  const state = stateOf(row);
  const request = 'request' in node ? node.request?.toString() : undefined;
  const failure = node.kind === 'span' ? whyItFailed(node, turn) : undefined;
  const askedNothing = node.kind === 'span' && node.records === 0 && request === undefined;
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
      <Facts facts={factsOf(row)} />
      {failure && (
        <Part title={failure.title}>
          <Text text={failure.text} />
        </Part>
      )}
      {node.kind === 'call' && <CallParts call={node} />}
      {node.kind === 'turn' ? (
        <TurnParts turn={turn} />
      ) : (
        'text' in node && <Text text={node.text} />
      )}
      {!askedNothing && (
        <a href={linkTo({ screen: 'view', turn: turn.messageId, request })}>
          What the model was sent →
        </a>
      )}
    </aside>
  );
}

function factsOf({ node, turn }: Row): FactList {
  const Started =
    node.kind === 'turn'
      ? new Date(node.start).toLocaleString()
      : `${duration(node.start - turn.start)} into the turn`;
  const timing = { Started, Took: duration(node.end - node.start) };
  const outcome = {
    Chain: turn.chain,
    Code: turn.code,
    Usage: turn.usage && tokens(turn.usage),
    'Model calls': turn.usage && turn.requests.length,
    Context: roomMade(turn.requests),
  };
  switch (node.kind) {
    case 'turn':
      return { ...outcome, ...timing, ...sizeOf(turn), Message: turn.messageId };
    case 'span':
      return {
        Usage: node.usage && tokens(node.usage),
        ...timing,
        ...sizeOf(node),
        Span: node.spanId,
      };
    case 'call': {
      const decider = node.isExternal ? 'Answered by' : 'Decided by';
      return { ...timing, Call: node.callId, Code: node.errorCode, [decider]: node.decidedBy };
    }
    case 'cause':
      return outcome;
    default:
      return { When: Started };
  }
}

function sizeOf({ records, chars }: Pick<Turn, 'records' | 'chars'>): FactList {
  return { Records: records, Characters: chars };
}

function TurnParts({ turn }: { turn: Turn }) {
  const value = JSON.stringify(turn.value) as string | undefined;
  return (
    <>
      {turn.cause !== undefined && (
        <Part title={TITLES.cause}>
          <Text text={turn.cause} />
        </Part>
      )}
      <Part title="Input">
        <Text text={turn.input} />
        <Attachments parts={turn.attachments} />
      </Part>
      {turn.answer !== undefined && turn.answer !== value && (
        <Part title={TITLES.answer}>
          <Text text={turn.answer} />
        </Part>
      )}
      {value !== undefined && (
        <Part title={TITLES.value}>
          <Text text={value} />
        </Part>
      )}
    </>
  );
}

function CallParts({ call }: { call: CallNode }) {
  const { state, editedArguments: edited, shownArguments: shown } = call;
  const waiting = whyItWaits(call);
  return (
    <>
      {CALLOUTS[state] && <p class="callout">{CALLOUTS[state]}</p>}
      {call.reason && (
        <Part title="Reason">
          <blockquote>{safeText(call.reason)}</blockquote>
        </Part>
      )}
      <Part
        title={(edited ?? shown) === undefined ? 'Arguments' : 'Arguments, as the model wrote them'}
      >
        <Text text={call.arguments} />
      </Part>
      {shown !== undefined && (
        <Part title="Arguments, as the reviewer saw them">
          <Text text={shown} />
        </Part>
      )}
      {edited !== undefined && (
        <Part title="Arguments, as the reviewer edited them">
          <Text text={edited} />
        </Part>
      )}
      {waiting !== undefined && (
        <Part title="Why it waits">
          <Text text={waiting} />
        </Part>
      )}
      {waiting === undefined && call.result !== undefined && (
        <Part
          title={call.isExternal && state === 'succeeded' ? 'Result, given from outside' : 'Result'}
        >
          <Text text={call.result} />
          <Attachments parts={call.attachments} />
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

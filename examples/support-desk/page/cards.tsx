import { getToolName, isToolUIPart } from 'ai';
import { useState } from 'preact/hooks';
import { euros } from './api';
import type { Chat, DeskMessage } from './use-chat';

type Part = DeskMessage['parts'][number];
type Props<Type = string> = {
  part: Extract<Part, { type: Type }>;
  chat: Chat;
  /** Only the newest message can still wait. */
  isNewest: boolean;
  isOwner: boolean;
};

const LABELS: Record<string, string> = {
  list_orders: 'Looked up the orders',
  list_refunds: 'Looked up the refunds',
};

/** Text from a model or a tool is only ever a text node, never markup. */
export function MessagePart({ part, ...rest }: Props) {
  if (part.type === 'text') return <p class="bubble">{part.text}</p>;
  if (!isToolUIPart(part)) return null;
  const name = getToolName(part);
  if (part.state === 'output-error') {
    const text = name === 'ask_customer' ? 'A question went unanswered' : part.errorText;
    return <p class="note">✕ {text}</p>;
  }
  // Until the server has checked a call, its input may be anything.
  if (part.state === 'input-available' && part.providerExecuted)
    return <p class="note">Working…</p>;
  if (part.type === 'tool-ask_customer') return <Question part={part} {...rest} />;
  if (part.type === 'tool-refund_order') return <Refund part={part} {...rest} />;
  return <p class="note">✓ {LABELS[name] ?? name}</p>;
}

function Question({ part, chat, isNewest, isOwner }: Props<'tool-ask_customer'>) {
  const { toolCallId, input, output } = part;
  const isOpen = part.state === 'input-available' && isNewest && isOwner;
  const answer = (choice = '') =>
    chat.addToolOutput({ tool: 'ask_customer', toolCallId, output: { choice } });
  return (
    <section class="card" aria-label="Question">
      <h3>{input?.question}</h3>
      <div class="row">
        {input?.choices?.map((choice) => (
          <button
            disabled={!isOpen}
            aria-pressed={choice === output?.choice}
            onClick={() => answer(choice)}
          >
            {choice}
          </button>
        ))}
      </div>
    </section>
  );
}

function Refund({ part, chat, isNewest, isOwner }: Props<'tool-refund_order'>) {
  const isWaiting = part.state === 'approval-requested' && isNewest;
  const [tone, status] =
    part.state === 'output-available'
      ? ['good', 'Paid']
      : isWaiting
        ? ['wait', 'Waiting for a reviewer']
        : part.state === 'approval-responded'
          ? ['wait', 'Sending…']
          : ['bad', 'Not paid'];
  return (
    <section class="card" aria-label="Refund">
      <div class="row spread">
        <h3>Refund of order {part.input?.orderId}</h3>
        <span class={`badge ${tone}`}>{status}</span>
      </div>
      <p class="amount">
        {euros(part.output?.refundedCents ?? part.input?.cents ?? 0)}{' '}
        <small>cause: {part.input?.cause}</small>
      </p>
      {isWaiting && !isOwner && <Decision part={part} chat={chat} />}
    </section>
  );
}

type Waiting = Extract<Part, { type: 'tool-refund_order'; state: 'approval-requested' }>;

function Decision({ part, chat }: { part: Waiting; chat: Chat }) {
  const [amount, setAmount] = useState((part.input.cents / 100).toFixed(2));
  const { id } = part.approval;

  function approve(event: Event) {
    event.preventDefault();
    // The server takes a changed `input` as an edit.
    const edited = { ...part.input, cents: Math.round(Number(amount) * 100) };
    const changed = { ...part, input: edited };
    chat.messages = chat.messages.map((message) => ({
      ...message,
      parts: message.parts.map((one) => (one === part ? changed : one)),
    }));
    void chat.addToolApprovalResponse({ id, approved: true });
  }

  return (
    <form class="row decision" onSubmit={approve}>
      <label>
        Amount in euros
        <input
          type="number"
          step="0.01"
          required
          value={amount}
          onInput={(event) => setAmount(event.currentTarget.value)}
        />
      </label>
      <button class="primary">Approve</button>
      <button type="button" onClick={() => chat.addToolApprovalResponse({ id, approved: false })}>
        Deny
      </button>
    </form>
  );
}

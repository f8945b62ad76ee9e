import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { count, duration } from '../../src/wording';
import { Attachments } from '../parts/attachments';
import { StateBadge } from '../parts/notices';
import { Part } from '../parts/part';
import { excerpt, Text } from '../parts/text';
import { type Call, isHeld } from './use-call';

interface Props {
  call: Call;
  onApprove(): void;
  onDecline(): void;
}

/** The card may appear under a pointer that is still clicking on Run. */
const ARMING_MS = 600;

export function CallResult({ call, onApprove, onDecline }: Props) {
  const { result, ms = 0 } = call;
  const code = result?.error?.code;
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const invalid = card.current?.parentElement?.querySelector<HTMLElement>('[aria-invalid=true]');
    if (invalid) invalid.focus();
    else card.current?.scrollIntoView({ block: 'nearest' });
  }, [result]);

  function approve() {
    // The button is about to go, and would take the keyboard's place with it.
    card.current?.focus();
    onApprove();
  }

  if (isHeld(result)) {
    return (
      <section ref={card} tabIndex={-1} class="card" data-state="pending" aria-label="Result">
        <header aria-live="polite">
          <h2>Not run yet</h2>
          <StateBadge state="pending" />
        </header>
        <p>Approving runs the tool once, with these arguments. They include its defaults.</p>
        <Text text={JSON.stringify(result?.arguments)} />
        <Decision onApprove={approve} onDecline={onDecline} />
      </section>
    );
  }
  return (
    <section ref={card} tabIndex={-1} class="card" aria-label="Result">
      <header aria-live="polite">
        <h2>Result</h2>
        {result ? (
          <StateBadge
            state={result.ok ? 'succeeded' : code === 'aborted' ? 'interrupted' : 'failed'}
          />
        ) : (
          <span class="badge running">running</span>
        )}
        {code && <code>{code}</code>}
        {result && (
          <span class="muted end">
            {count(result.resultForLlm.length, 'character')} · {duration(ms)}
          </span>
        )}
      </header>
      {call.steps > 0 && <Progress call={call} />}
      {result && <Text text={result.resultForLlm} />}
      {result?.data !== undefined && (
        <Part title="Typed data">
          <Text text={JSON.stringify(result.data)} />
        </Part>
      )}
      <Attachments parts={[...(result?.images ?? []), ...(result?.files ?? [])]} />
      {result?.repairs?.map(({ kind, path }) => (
        <p class="muted">
          Repaired: <code>{`${kind} ${path}`}</code>
        </p>
      ))}
      {result?.fullText && (
        <details>
          <summary>The whole text, of which a model gets only the above</summary>
          <Text text={result.fullText} />
        </details>
      )}
    </section>
  );
}

function Decision({ onApprove, onDecline }: Omit<Props, 'call'>) {
  const [isArmed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <div class="line actions">
      <button class="primary" aria-disabled={!isArmed} onClick={isArmed ? onApprove : undefined}>
        Approve and run
      </button>
      <button onClick={onDecline}>Decline</button>
    </div>
  );
}

function Progress({ call: { progress, steps } }: { call: Call }) {
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => void list.current?.scrollTo(0, list.current.scrollHeight), [steps]);
  return (
    <ol ref={list} class="progress" aria-label="Progress" start={steps - progress.length + 1}>
      {progress.map(({ resultForLlm }) => (
        <li>{excerpt(resultForLlm)}</li>
      ))}
    </ol>
  );
}

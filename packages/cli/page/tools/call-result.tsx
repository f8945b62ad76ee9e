import { useLayoutEffect, useRef } from 'preact/hooks';
import { count, duration } from '../../src/wording';
import { StateBadge } from '../parts/notices';
import { excerpt, Pictures, Text } from '../parts/text';
import type { Call } from './use-call';

interface Props {
  call: Call;
  onApprove(): void;
  onDecline(): void;
}

export function CallResult({ call, onApprove, onDecline }: Props) {
  const { result, ms = 0 } = call;
  const code = result?.error?.code;
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const invalid = card.current?.parentElement?.querySelector<HTMLElement>('[aria-invalid=true]');
    if (invalid) invalid.focus();
    else card.current?.scrollIntoView({ block: 'nearest' });
  }, [result]);

  function approve(event: MouseEvent) {
    // The card may have scrolled under the second click of a double click on Run.
    if (event.detail > 1) return;
    // The button is about to go, and would take the keyboard's place with it.
    card.current?.focus();
    onApprove();
  }

  if (code === 'approval_required') {
    return (
      <section ref={card} tabIndex={-1} class="card" data-state="pending" aria-label="Result">
        <header aria-live="polite">
          <h2>Not run yet</h2>
          <StateBadge state="pending" />
        </header>
        <p>Approving runs the tool once, with these arguments.</p>
        <Text text={JSON.stringify(result?.arguments)} />
        <div class="line">
          <button class="primary" onClick={approve}>
            Approve and run
          </button>
          <button onClick={onDecline}>Decline</button>
        </div>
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
      <Pictures images={result?.images} />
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

import { useEffect, useState } from 'preact/hooks';
import { useAnswer } from '../server';
import { Text } from './text';

const POLL_MS = 1000;

/** Errors that the module's own code left unhandled, which would have ended an application. */
export function Problems() {
  const [tick, setTick] = useState(0);
  const [dismissed, setDismissed] = useState(0);
  const answer = useAnswer('problems', { tick });
  useEffect(() => {
    const timer = setTimeout(() => setTick(tick + 1), POLL_MS);
    return () => clearTimeout(timer);
  }, [answer]);

  const fresh = answer.value?.filter(({ number }) => number > dismissed) ?? [];
  const latest = fresh.at(-1);
  if (!latest) return null;
  const more = latest.number - dismissed - 1;
  return (
    <div class="problems line" role="alert">
      <details>
        <summary>
          The module or a tool left an error unhandled, which would end your application:{' '}
          <strong>{latest.message}</strong>
          {more > 0 && ` (and ${more} before it)`}
        </summary>
        <div class="scroll">
          {fresh.toReversed().map(({ stack }) => (
            <Text text={stack} exact />
          ))}
        </div>
      </details>
      <button class="small end" onClick={() => setDismissed(latest.number)}>
        Dismiss
      </button>
    </div>
  );
}

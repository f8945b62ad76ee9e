import { useEffect, useRef, useState } from 'preact/hooks';
import type { CallReport } from '../../src/reports';
import { ask, PAGE_ID } from '../server';

export interface Call {
  /** The arguments as they were sent. */
  json: string;
  /** The latest values of a generator, of `steps` in all. */
  progress: CallReport[];
  steps: number;
  result?: CallReport;
  ms?: number;
}

const MAX_PROGRESS = 100;
/** To draw each of a generator's values would leave no time for the user's clicks. */
const DRAW_INTERVAL_MS = 50;

export const isHeld = (result: CallReport | undefined) =>
  result?.error?.code === 'approval_required';

/** One tool's latest call. Leaving the tool cancels it. */
export function useCall(name: string, onEnd: () => void) {
  const [call, setCall] = useState<Call>();
  const running = useRef<AbortController | undefined>(undefined);
  const isOutdated = useRef(false);
  const cancel = () => running.current?.abort();
  useEffect(() => cancel, []);

  async function start(json: string, approval?: { approvedArguments: unknown }): Promise<void> {
    if (running.current) return;
    const { signal } = (running.current = new AbortController());
    isOutdated.current = false;
    const began = performance.now();
    const now: Call = { json, progress: [], steps: 0 };
    let timer: number | undefined;

    function draw(): void {
      clearTimeout(timer);
      timer = undefined;
      now.progress = now.progress.slice(-MAX_PROGRESS);
      const isWithdrawn = isOutdated.current && isHeld(now.result);
      setCall(isWithdrawn ? undefined : { ...now, progress: [...now.progress] });
    }

    draw();
    const approved = approval !== undefined;
    const body = { name, arguments: json, approved, ...approval, pageId: PAGE_ID };
    try {
      for await (const event of ask('call', body, signal)) {
        if ('result' in event) now.result = event.result;
        else {
          now.progress.push(event.progress);
          now.steps++;
          timer ??= setTimeout(draw, DRAW_INTERVAL_MS);
        }
      }
    } catch (error) {
      const [code, why] = signal.aborted
        ? ['aborted', 'The call was cancelled.']
        : ['no_answer', (error as Error).message];
      const message = `${why} It may or may not have taken effect.`;
      now.result ??= { ok: false, resultForLlm: message, error: { code, message } };
    }
    now.ms = performance.now() - began;
    running.current = undefined;
    draw();
    onEnd();
  }

  /** Takes back the question about the latest call, even if it has yet to be asked. */
  function dropApproval(): void {
    isOutdated.current = true;
    setCall((last) => (isHeld(last?.result) ? undefined : last));
  }

  return { call, start, cancel, dropApproval };
}

import { useEffect, useRef, useState } from 'preact/hooks';
import type { CallReport } from '../../src/reports';
import { ask } from '../server';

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

/** One tool's latest call. Leaving the tool cancels it. */
export function useCall(name: string) {
  const [call, setCall] = useState<Call>();
  const running = useRef<AbortController | undefined>(undefined);
  const cancel = () => running.current?.abort();
  useEffect(() => cancel, []);

  async function start(json: string, approval?: { approvedArguments: unknown }): Promise<void> {
    if (running.current) return;
    const { signal } = (running.current = new AbortController());
    const began = performance.now();
    let now: Call = { json, progress: [], steps: 0 };
    const update = (change: Partial<Call>) => setCall((now = { ...now, ...change }));
    const end = (result: CallReport) => update({ result, ms: performance.now() - began });
    update({});
    const body = { name, arguments: json, approved: approval !== undefined, ...approval };
    try {
      for await (const event of ask('call', body, signal)) {
        if ('result' in event) end(event.result);
        else
          update({
            progress: [...now.progress, event.progress].slice(-MAX_PROGRESS),
            steps: now.steps + 1,
          });
      }
    } catch (error) {
      const [code, why] = signal.aborted
        ? ['aborted', 'The call was cancelled.']
        : ['no_answer', (error as Error).message];
      const message = `${why} It may or may not have taken effect.`;
      end({ ok: false, resultForLlm: message, error: { code, message } });
    } finally {
      running.current = undefined;
    }
  }

  return { call, start, cancel, clear: () => setCall(undefined) };
}

import { MAX_TIMER_MS, unlessAborted } from '../../../core/src';
import type { Emit } from '../run/events';
import type { Session } from './session';

/** Stops a run whose reader has left events untaken for `maxIdleMs`. A slow tool is not idleness. */
export function withIdleLimit(emit: Emit, maxIdleMs: number, session: Session): Emit {
  let untaken = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const stop = () => {
    const message = `Nobody read the stream for ${maxIdleMs} ms, so its run was aborted. Read it to the end or close it, or raise maxStreamIdleMs.`;
    session.stopRun('aborted', new Error(message));
  };
  const restart = () => {
    clearTimeout(timer);
    if (untaken === 0 || maxIdleMs > MAX_TIMER_MS) return;
    timer = setTimeout(stop, maxIdleMs);
    // A stream that was forgotten must not keep the process alive. Not every runtime can do this.
    timer.unref?.();
  };
  return async (event) => {
    if (++untaken === 1) restart();
    await unlessAborted(emit(event), session.signal, () => undefined);
    untaken--;
    restart();
  };
}

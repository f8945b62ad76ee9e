const REDRAW_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

/** A line on standard error that is written over. Only a terminal gets it. */
export function progressLine() {
  const { stderr } = process;
  const isShown = stderr.isTTY && process.env.TERM !== 'dumb';
  let drawnAt = -Infinity;
  return {
    show(text: string): void {
      if (!isShown || performance.now() - drawnAt < REDRAW_MS) return;
      drawnAt = performance.now();
      stderr.write(CLEAR_LINE + text);
    },
    clear(): void {
      if (isShown) stderr.write(CLEAR_LINE);
    },
  };
}

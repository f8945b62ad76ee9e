import { lineOf } from '../errors';
import { say } from '../process/output';
import { onUnhandled } from '../process/unhandled';
import type { Problem } from '../reports';

const MAX_KEPT = 20;

/** From now on, an unhandled error is told and listed here, and does not end the process. */
export function collectProblems(): Problem[] {
  const problems: Problem[] = [];
  onUnhandled((thrown) => {
    const message = lineOf(thrown);
    const { stack } = Object(thrown) as Partial<Error>;
    const number = (problems.at(-1)?.number ?? 0) + 1;
    problems.push({ number, message, stack: typeof stack === 'string' ? stack : message });
    if (problems.length > MAX_KEPT) problems.shift();
    say(`The module or a tool left an error unhandled: ${message}`);
  });
  return problems;
}

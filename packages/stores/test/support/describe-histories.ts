import { FUZZ } from './describe-model';
import { playHistories } from './histories/play';

/** `prepare` gives a function that opens the store, as a new process would. */
export function describeHistories(name, histories, prepare) {
  test(`on ${name}, no call runs twice or unapproved, no result is lost, and turns go on`, async () => {
    const totals = await playHistories(prepare(), { seed: FUZZ.seed, numRuns: histories });
    expect(Math.min(...Object.values(totals))).toBeGreaterThan(0);
  }, 600_000);
}

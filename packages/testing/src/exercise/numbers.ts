import { fastCheck, leaf, range, type Rules, stated, type Values } from './values';

/** How far an open range goes. A tool may well loop or allocate that many times. */
const OPEN_REACH = 100_000;

export function numbers(rules: Rules, isInteger: boolean): Values | undefined {
  const [least, most] = range(rules, 'minimum', 'maximum', -Infinity);
  const [above, below] = range(rules, 'exclusiveMinimum', 'exclusiveMaximum', -Infinity);
  const [multiple] = stated<number>(rules, 'multipleOf');
  // Libraries state the limits of the number type itself, which say nothing about the tool.
  const own = (bound: number) => (Math.abs(bound) < Number.MAX_SAFE_INTEGER ? bound : undefined);
  const [bottom, top] = [own(Math.max(least, above)), own(Math.min(most, below))];
  const low = bottom ?? Math.min(0, top ?? 0) - OPEN_REACH;
  const high = top ?? Math.max(0, low) + OPEN_REACH;

  // Every value is a whole number of steps.
  const step = multiple ?? (isInteger ? 1 : Math.min(0.01, (high - low) / 100 || 1));
  const at = (steps: number) =>
    (Number.isInteger(step) ? steps * step : Number((steps * step).toPrecision(15))) + 0 || 0;
  const isLoose = multiple === undefined && !isInteger;
  const fits = (n: number) =>
    n >= low && n <= high && n > above && n < below && (!isInteger || Number.isInteger(n));
  const [first, last] = [Math.ceil(low / step), Math.floor(high / step)];
  const near = (n: number) => (isLoose ? n : at(Math.round(n / step)));
  const lowest = [near(low), at(first), at(first + 1)].find(fits);
  const highest = [near(high), at(last), at(last - 1)].find(fits);
  const ends = [lowest, highest].filter((n) => n !== undefined);
  const edges = [...[0, 1, -1].map(near), ...ends, near(0.5)].filter(fits);
  if (edges.length === 0) return undefined;

  const fc = fastCheck();
  const between = (from: number, to: number) =>
    fc.integer({ min: Math.max(from, -(2 ** 52)), max: Math.min(to, 2 ** 52) }).map(at);
  const isCountable = first <= last && first < 2 ** 52 && last > -(2 ** 52);
  const plain = [near(2), near(1)].find((n) => n !== 0 && fits(n)) ?? edges[0];
  if (!isCountable) return leaf(plain, edges);
  const small = fc.integer({ min: -20, max: 100 }).map(near);
  const random = fc.oneof(between(first, last), small).map((n) => (fits(n) ? n : plain));
  return leaf(plain, edges, random);
}

import type { Arbitrary } from 'fast-check';
import { canonicalJson, type JsonSchema, lazy } from '../../../core/src';

export const fastCheck = lazy(() => require('fast-check') as typeof import('fast-check'));

/** Values for one schema. They are likely to be valid, and the tool's validator has the last word. */
export interface Values {
  /** An unremarkable one, which stays put while its neighbours vary. */
  plain: unknown;
  /** Few values that between them hold every edge of every part. The simplest comes first. */
  edges: unknown[];
  /** Values that are plain but for one edge, so that no edge hides another. */
  loneEdges: unknown[];
  random: Arbitrary<unknown>;
}

/** Schemas that all apply to one value, with their references and unions resolved. */
export type Rules = readonly JsonSchema[];

export function stated<T>(rules: Rules, keyword: string): T[] {
  return rules.flatMap((rule) => (rule[keyword] === undefined ? [] : [rule[keyword] as T]));
}

export function range(rules: Rules, least: string, most: string, floor = 0): [number, number] {
  return [
    Math.max(floor, ...stated<number>(rules, least)),
    Math.min(...stated<number>(rules, most)),
  ];
}

export function distinct<T>(values: readonly T[]): T[] {
  return [...new Map(values.map((value) => [canonicalJson(value), value])).values()];
}

/** The first of each list, then the second of each, and so on. */
export function inTurns<T>(lists: readonly (readonly T[])[], limit = 1000): T[] {
  const taken: T[] = [];
  for (let at = 0; taken.length < limit && lists.some((list) => at < list.length); at++) {
    for (const list of lists) if (at < list.length) taken.push(list[at] as T);
  }
  return taken;
}

export function leaf(plain: unknown, edges: unknown[], random?: Arbitrary<unknown>): Values {
  const all = distinct(edges);
  const chosen = pickFrom([plain, ...all]);
  return {
    plain,
    edges: all,
    loneEdges: all,
    random: random ? fastCheck().oneof({ arbitrary: random, weight: 3 }, chosen) : chosen,
  };
}

export function pickFrom(values: readonly unknown[]): Arbitrary<unknown> {
  return fastCheck()
    .nat(values.length - 1)
    .map((at) => values[at]);
}

export function either(choices: Values[]): Values | undefined {
  if (choices.length <= 1) return choices[0];
  return {
    plain: choices.find(({ plain }) => plain !== null)?.plain ?? null,
    edges: inTurns(choices.map(({ edges }) => edges)),
    loneEdges: inTurns(choices.map(({ loneEdges }) => loneEdges)),
    random: fastCheck().oneof(...choices.map(({ random }) => random)),
  };
}

/** The most ways to match that a pattern may have for each character of a text. */
const WAYS_PER_CHARACTER = 2000;
const LONGEST_TEXT = 2 ** 24;

/** An escape, a class, the start of a group or one character, and then any quantifier. */
const TOKEN =
  /(\\[pPu]\{[^}]*\}|\\.|\[(?:\\.|[^\\\]])*\]|\((?:\?(?:<[=!]|<[^>]*>|[^:=!]*[:=!]))?|.)([*+?]|\{\d+,?\d*\})?\??/gs;

/** The longest text on which a pattern is sure to be quick, however much it backtracks. */
export function safeLengthFor(pattern: string): number {
  const tokens = [...pattern.matchAll(TOKEN)];
  const isQuick = (length: number) => waysToMatch(tokens, length) <= WAYS_PER_CHARACTER * length;
  if (isQuick(LONGEST_TEXT)) return Infinity;
  let length = LONGEST_TEXT;
  while (length > 0 && !isQuick(length)) length = Math.floor(length * 0.75);
  return length;
}

/** An upper bound: choices in a row multiply, and alternatives add up. */
function waysToMatch(tokens: RegExpMatchArray[], length: number): number {
  const outer: { earlier: number; current: number }[] = [];
  // A match that is not tied to the start is tried at every place.
  const starts = (at: number) => (outer.length > 0 || tokens[at]?.[1] === '^' ? 1 : length);
  let group = { earlier: 0, current: starts(0) };

  for (const [at, [, atom = '', quantifier]] of tokens.entries()) {
    if (atom.startsWith('(')) {
      outer.push(group);
      group = { earlier: 0, current: 1 };
    } else if (atom === '|') {
      group = { earlier: group.earlier + group.current, current: starts(at + 1) };
    } else {
      let ways = /^\\[1-9k]/.test(atom) ? length : 1;
      if (atom === ')') {
        ways = group.earlier + group.current;
        group = outer.pop() ?? group;
      }
      group.current *= repeated(ways, quantifier, length);
    }
  }
  return group.earlier + group.current;
}

function repeated(ways: number, quantifier: string | undefined, length: number): number {
  if (quantifier === undefined) return ways;
  if (quantifier === '?') return ways + 1;
  const [least = '', most = least] = quantifier.slice(1, -1).split(',');
  const times = Math.min(most === '' ? length : Number(most), length);
  return Math.max(times - Number(least) + 1, 1) * ways ** times;
}

/** Where a query was found in one of an item's texts. */
export interface Hit<Item> {
  item: Item;
  text: number;
  offset: number;
}

const MAX_WORDS = 32;
/** A word that only begins another, or lies within one, counts for less. */
const PARTIAL_WEIGHT = 0.4;
const MIN_PARTIAL_CHARS = 3;

/** Scripts without spaces have no edges of words, and a class of all letters is slow to compile. */
const LETTER = '[a-z0-9\\u00c0-\\u024f\\u0370-\\u04ff]';
const UNSPACED = /^[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}]{3,}$/u;

const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/**
 * The items that hold any word of the query, best first and otherwise newest first. It scans, since
 * a history is searched seldom and grows with each step, and since ids must match as they stand.
 */
export function searchTexts<Item>(
  items: readonly Item[],
  textsOf: (item: Item) => string[],
  query: string,
): Hit<Item>[] {
  const texts = items.map(textsOf);
  const ranked = items.map((item) => ({ item, text: 0, offset: 0, score: 0, best: 0 }));

  for (const { loose, exact, weight } of patternsOf(query)) {
    const found = texts.map((list) => {
      const partial = locate(list, loose);
      const whole = partial && locate(list, exact);
      return partial && { place: whole ?? partial, share: whole ? 1 : PARTIAL_WEIGHT };
    });
    const holders = found.reduce((sum, one) => sum + (one?.share ?? 0), 0);
    const rarity = Math.log(1 + items.length / (holders + 0.5));
    ranked.forEach((hit, at) => {
      const match = found[at];
      if (!match) return;
      const earned = weight * rarity * match.share;
      hit.score += earned;
      if (earned > hit.best) Object.assign(hit, match.place, { best: earned });
    });
  }
  return ranked
    .filter(({ score }) => score > 0)
    .reverse()
    .sort((a, b) => b.score - a.score);
}

function locate(texts: readonly string[], pattern: RegExp) {
  for (const [text, value] of texts.entries()) {
    const offset = value.search(pattern);
    if (offset >= 0) return { text, offset };
  }
  return undefined;
}

/** The whole query as it stands, each piece between spaces, and each word. */
function patternsOf(query: string) {
  const whole = query.trim();
  const pieces = whole.split(/\s+/);
  const words = (whole.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).flatMap((word) =>
    UNSPACED.test(word) ? [...word].slice(1).map((second, at) => [...word][at] + second) : word,
  );
  const needles = [
    ...new Set([whole, ...words.slice(0, MAX_WORDS), ...pieces.slice(0, MAX_WORDS)]),
  ];
  return needles.filter(Boolean).map((needle) => {
    const source = escaped(needle).replace(/\s+/g, String.raw`\s+`);
    const exact = new RegExp(`(?<!${LETTER})${source}(?!${LETTER})`, 'i');
    const root = /^[a-z]{4,}$/i.test(needle) ? rootOf(needle) : source;
    return {
      loose: needle.length < MIN_PARTIAL_CHARS ? exact : new RegExp(root, 'i'),
      exact,
      weight: needle === whole ? Math.max(words.length, 1) : 1,
    };
  });
}

/** The start that a word shares with its other forms. */
function rootOf(word: string): string {
  const { stem } = require('porter2') as typeof import('porter2');
  const lower = word.toLowerCase();
  let root = stem(lower);
  while (!lower.startsWith(root)) root = root.slice(0, -1);
  return root.length < MIN_PARTIAL_CHARS ? lower : root;
}

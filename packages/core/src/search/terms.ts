import { lazy } from '../support/lazy';

const stemmer = lazy(() => require('porter2') as typeof import('porter2'));

/** English words that carry grammar and no topic, with the tails of contractions. */
const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being both but by
  can could d did do does doing each for from had has have having he her here hers him his how i if
  in into is it its just ll m me might more most must my myself no nor not of on once only or other
  our ours please re s same shall she should so some such t than that the their them then there
  these they this those through to too until us ve very was we were what when where which while who
  whom why will with would you your`.split(/\s+/),
);

const FRAGMENT_LENGTH = 4;

/** Runs of the scripts that put no space between words. */
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}]+/gu;

/** Splits prose and identifiers alike into lower-case words without accents. */
function wordsOf(text: string): string[] {
  const spaced = text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/(\d)(\p{Lu}\p{Ll})/gu, '$1 $2')
    // An acronym ends where a word begins, as in "XMLToJSON", but "URLs" and "IPv6" are whole.
    .replace(/(\p{Lu})(?=\p{Lu}\p{Ll})(?!.s(?!\p{Ll})|.v\d)/gu, '$1 ')
    .replace(UNSPACED, (run) => ` ${pairsOf([...run]).join(' ')} `);
  const words = spaced.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words.flatMap(readingsOf).map((word) => word.toLowerCase());
}

/**
 * Digits before a capital may end a word ("S3ACL"), begin one ("get2FA") or lie within one
 * ("B2B"). Nothing tells which, so each reading counts.
 */
function readingsOf(word: string): string[] {
  if (!/\d\p{Lu}/u.test(word)) return [word];
  const digitsEnd = word.split(/(?=\p{Lu})(?<=\p{L}\d+)/u);
  const digitsBegin = word.split(/(?<=\p{Ll})(?=\d+\p{Lu})/u);
  return [...new Set([...digitsEnd, ...digitsBegin, word])];
}

/** Overlapping pairs of characters find words without a dictionary. */
function pairsOf(characters: string[]): string[] {
  if (characters.length === 1) return characters;
  return characters.slice(1).map((second, index) => characters[index] + second);
}

/** Three readings of a text, from the most exact to the most forgiving. */
export interface Terms {
  /** Neighbouring stems, so that "exchange rate" counts for more than its two words. */
  phrases: string[];
  stems: string[];
  /** Pieces of words, which survive abbreviation, misspelling and words run together. */
  fragments: string[];
}

export function termsOf(text: string): Terms {
  const words = wordsOf(text).filter((word) => !STOP_WORDS.has(word));
  const { stem } = stemmer();
  const stems = words.map((word) => stem(word));
  const phrases = stems.slice(1).map((second, index) => `${stems[index]}_${second}`);
  // Outside a phrase such as "form 1099", a number would match only by chance.
  const isWord = (word: string) => !/^\d+$/.test(word);
  return {
    phrases,
    stems: stems.filter(isWord),
    fragments: words.filter(isWord).flatMap(fragmentsOf),
  };
}

function fragmentsOf(word: string): string[] {
  const marked = `^${word}$`;
  const length = marked.length - FRAGMENT_LENGTH + 1;
  return Array.from({ length }, (_, start) => marked.slice(start, start + FRAGMENT_LENGTH));
}

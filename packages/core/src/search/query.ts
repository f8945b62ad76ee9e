import { type Terms, termsOf } from './terms';

/** Ways of asking. They go as phrases, so that "like a post" and "compound interest" keep their words. */
const ASKING = [
  /\b(?:i|we)(?:['’]d| would)? (?:like|want|need)(?: to know)?\b/gi,
  /\b(?:give|help|let|tell) (?:me|us)(?: know)?\b/gi,
  /\b(?:going to|interested in|looking for)\b/gi,
];

const MONTH =
  'january february march april may june july august september october november december'
    .split(' ')
    .flatMap((name) => [name, name.slice(0, 3)])
    .join('|');

/** A request holds a value where a tool names its kind: "7:30" on one side, "time" on the other. */
const VALUE_SHAPES = {
  url: /\bhttps?:\/\//i,
  email: /\w@[\w-]+\.\w/,
  path: /\b[a-z]:[\\/]\w|(?:^|[\s'"`])[.~]?\/[\w.-]+\//i,
  date: new RegExp(String.raw`\b\d{4}-\d\d?-\d|\b\d\d?/\d\d?/\d\d|\b(?:${MONTH}) \d`, 'i'),
  time: /\d:\d\d\b|\d ?[ap]m\b/i,
  year: /\b(?:1[5-9]|20)\d\d\b/,
  array: /\[[^[\],]+,/,
};

export function termsOfQuery(query: string): Terms {
  const terms = termsOf(ASKING.reduce((text, phrase) => text.replace(phrase, ' '), query));
  const kinds = Object.entries(VALUE_SHAPES)
    .filter(([, shape]) => shape.test(query))
    .flatMap(([kind]) => termsOf(kind).stems)
    .filter((kind) => !terms.stems.includes(kind));
  return { ...terms, stems: [...terms.stems, ...kinds] };
}

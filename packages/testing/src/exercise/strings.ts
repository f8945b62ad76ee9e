import { compilePattern, getOwn } from '../../../core/src';
import { randomOfFormat } from './random-formats';
import { FORMAT_SAMPLES } from './samples';
import {
  distinct,
  fastCheck,
  leaf,
  pickFrom,
  range,
  type Rules,
  stated,
  type Values,
} from './values';

const LONG = 300;
const MAX_LONG = 10_000;

const ODD_TEXTS = ['', '😀', ' ', 'Ünï 名前', 'It\'s "a" \\ (b\nc', '0'];

export function strings(rules: Rules, seed: number): Values | undefined {
  const [least, most] = range(rules, 'minLength', 'maxLength');
  if (least > most) return undefined;
  const sources = [...stated<string>(rules, 'pattern'), ...describedPatterns(rules)];
  const patterns = sources.map(compilePattern);
  const fits = (text: string) => {
    const { length } = [...text];
    return length >= least && length <= most && patterns.every((pattern) => pattern.test(text));
  };
  const [format = ''] = stated<string>(rules, 'format');
  const samples = getOwn(FORMAT_SAMPLES, format)?.filter(fits) ?? [];
  if (samples.length > 0) {
    const random = randomOfFormat(format)?.map((text) => (fits(text) ? text : samples[0]));
    return leaf(samples[0], samples, random);
  }

  const sized = (text: string) => {
    const characters = [...text].slice(0, most);
    return characters.join('') + 'a'.repeat(Math.max(0, least - characters.length));
  };
  const longest = most <= MAX_LONG ? most : LONG;
  // A cut at any length splits an emoji of one of these two.
  const emojis = '😀'.repeat(Math.max(0, Math.min(longest - 1, LONG) >> 1));
  const edges = [...ODD_TEXTS, 'a'.repeat(longest), emojis, `a${emojis}`].map(sized);
  const fc = fastCheck();
  if (patterns.length === 0) {
    const random = fc.oneof(fc.string(), fc.string({ unit: 'grapheme' }), fc.lorem());
    return leaf(sized('text'), edges, random.map(sized));
  }

  const found = matching(sources, fits, sized, seed).sort((a, b) => a.length - b.length);
  // Only short texts are guessed, as a careless pattern may take for ever to refuse a long one.
  const odd = ODD_TEXTS.map(sized).filter(fits);
  const ends = [...found.slice(0, 1), ...odd, ...found.slice(-1)];
  const plain = [sized('text'), found[found.length >> 1]].find((one) => one && fits(one));
  // With none that fits, the validator gets to say what it wants.
  if (ends.length === 0) return leaf(sized('text'), [sized('text')]);
  return leaf(plain ?? ends[0], ends, pickFrom([...found, ...ends]));
}

/** A DTO's pattern with flags, which JSON Schema lacks, stands in its description. */
function describedPatterns(rules: Rules): string[] {
  return stated<string>(rules, 'description').flatMap((text) => {
    const source = /Must match \/(.+)\/[gimsuy]+\./.exec(text)?.[1] ?? '';
    try {
      return source && compilePattern(source) ? [source] : [];
    } catch {
      return [];
    }
  });
}

/** A fixed number of tries, as filtering until one fits might never end. */
function matching(
  sources: string[],
  fits: (text: string) => boolean,
  sized: (text: string) => string,
  seed: number,
): string[] {
  const fc = fastCheck();
  const found: string[] = [];
  for (const size of ['small', 'medium'] as const) {
    const drawn = sources.map((source) => {
      try {
        const texts = fc.stringMatching(compilePattern(withoutAssertions(source)), { size });
        return fc.sample(texts, { seed, numRuns: 60, examples: [] });
      } catch {
        return [];
      }
    });
    const joined = drawn[0]?.map((_, at) => drawn.map((texts) => texts[at]).join('')) ?? [];
    found.push(...[...drawn.flat(), ...joined].flatMap((text) => [text, sized(text)]).filter(fits));
    if (found.length >= 10) break;
  }
  return distinct(found);
}

/** The generator knows no lookarounds, word boundaries or lazy repeats. */
function withoutAssertions(source: string): string {
  const tokens = source.match(/\\.|\[(?:\\.|[^\]\\])*\]|\(\?<?[=!]|[*+?}]\?|./gs) ?? [];
  let depth = 0;
  const kept = tokens.map((token) => {
    if (depth === 0 && !/^\(\?./.test(token)) {
      return token.replace(/^\\[bB]$/, '').replace(/^([*+?}])\?$/, '$1');
    }
    if (token.startsWith('(')) depth++;
    else if (token === ')') depth--;
    return '';
  });
  return kept.join('');
}

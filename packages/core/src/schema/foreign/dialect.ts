import { compilePattern } from '../json-schema';

/** PHP's and Ruby's `/^a$/i`, which as it stands would match nothing. */
const DELIMITED = /^([/#~]).+\1[imsxuU]*$/s;
/** What is refused under the `u` flag, though all languages read it alike: `\-`, and `[\w-.]`. */
const HARMLESS = /\\[^a-z\d]|(?<=\\[wds])-|-(?=\\[wds])/gi;

/** Whether JavaScript reads a pattern as its author's language does. */
export function isPortable(pattern: string): boolean {
  if (DELIMITED.test(pattern)) return false;
  try {
    if (compilePattern(pattern).unicode) return true;
    // Without the flag, JavaScript takes what it does not know, as `\A` or `[[:alpha:]]`, for text.
    new RegExp(pattern.replace(HARMLESS, asEscape), 'u');
    return !/\\(p|u\{)/i.test(pattern);
  } catch {
    return false;
  }
}

const asEscape = (found: string) => `\\u{${found.charCodeAt(found.length - 1).toString(16)}}`;

const CLASSES: Record<string, string> = { '\\w': '\\p{L}\\p{M}\\p{N}_', '\\d': '\\p{Nd}' };
const CLASS_OR_ESCAPE = /\[(?:\\.|[^\\\]])*\]|\\./gs;

/** The pattern as Python, Rust and .NET read it, with the letters and digits of every script. */
export function forEveryScript(pattern: string): string | undefined {
  if (!/\\[wd]/.test(pattern) || !isPortable(pattern)) return undefined;
  const inClass = (escape: string) => CLASSES[escape] ?? escape;
  return pattern.replace(HARMLESS, asEscape).replace(CLASS_OR_ESCAPE, (token) => {
    if (token.startsWith('[')) return token.replace(/\\./gs, inClass);
    return token in CLASSES ? `[${inClass(token)}]` : token;
  });
}

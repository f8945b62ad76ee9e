import { type ArgumentLimits, requireExact, tooDeep } from './limits';

/** Below this length it is cheaper to parse first, and to scan only if something looks wrong. */
const SCAN_FIRST_LENGTH = 16_384;

/** `JSON.parse`, but it throws an `ArgumentFault` for too much depth or an inexact number. */
export function parseJson(text: string, limits: ArgumentLimits, depth = 0): unknown {
  const isLong = text.length > SCAN_FIRST_LENGTH;
  if (isLong) scan(text, limits, depth);
  const value: unknown = JSON.parse(text);
  if (!isLong && looksWrong(value, limits.maxDepth - depth)) scan(text, limits, depth);
  return value;
}

function looksWrong(value: unknown, levels: number): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== 'object' || value === null) return false;
  if (levels <= 0) return true;
  if (Array.isArray(value)) {
    for (const item of value) if (looksWrong(item, levels - 1)) return true;
  } else {
    for (const key in value) if (looksWrong(value[key as keyof object], levels - 1)) return true;
  }
  return false;
}

function scan(text: string, limits: ArgumentLimits, depth: number): void {
  // Long text is scanned before it is known to be JSON, so it may still hold single quotes.
  const token = /["'[\]{}]|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/g;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [found] = match;
    if (found === '"' || found === "'")
      token.lastIndex = endOfString(text, match.index) ?? text.length;
    else if (found === ']' || found === '}') depth--;
    else if (found !== '[' && found !== '{') requireExact(found);
    else if (++depth > limits.maxDepth) throw tooDeep(limits);
  }
}

/** The index just past the quote that closes the string opened at `start`, if one does. */
export function endOfString(text: string, start: number): number | undefined {
  const quote = text.charCodeAt(start);
  for (let index = start + 1; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === quote) return index + 1;
    if (code === BACKSLASH) index++;
  }
  return undefined;
}

const BACKSLASH = 0x5c;

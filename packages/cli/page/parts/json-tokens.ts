export interface Token {
  kind?: 'key' | 'string' | 'literal' | undefined;
  text: string;
}

const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|\{\s*\}|\[\s*\]|[{}[\],]|[^\s{}[\],]+/g;
const MAX_INDENT = 24;

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Lays out JSON text without reading its values, which would round a long number. */
export function layOutJson(json: string): Token[] {
  const tokens: Token[] = [];
  let depth = 0;
  const newLine = () => `\n${'  '.repeat(Math.min(depth, MAX_INDENT))}`;
  for (const [text, quoted, colon] of json.matchAll(TOKEN)) {
    if (quoted && colon) tokens.push({ kind: 'key', text: quoted }, { text: ': ' });
    else if (quoted) tokens.push({ kind: 'string', text });
    else if (text === ',') tokens.push({ text: text + newLine() });
    else if (text === '{' || text === '[') {
      depth++;
      tokens.push({ text: text + newLine() });
    } else if (text === '}' || text === ']') {
      depth--;
      tokens.push({ text: newLine() + text });
    } else tokens.push({ kind: /^[{[]/.test(text) ? undefined : 'literal', text });
  }
  return tokens;
}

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
export function layOutJson(json: string, maxChars = Infinity): Token[] {
  const tokens: Token[] = [];
  let depth = 0;
  const newLine = () => `\n${'  '.repeat(Math.min(depth, MAX_INDENT))}`;
  for (const { 0: text, 1: quoted, 2: colon, index } of json.matchAll(TOKEN)) {
    if (index >= maxChars) break;
    if (quoted && colon) tokens.push({ kind: 'key', text: quoted }, { text: ': ' });
    else if (quoted) tokens.push({ kind: 'string', text: text.slice(0, maxChars - index) });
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

export const laidOut = (json: string) =>
  layOutJson(json)
    .map(({ text }) => text)
    .join('');

/** The name or index, and the unread text, of each member of a JSON object or list. */
export function membersOf(json: string): [name: string, json: string][] {
  const members: [string, string][] = [];
  let [depth, start] = [0, 1];
  let name: string | undefined;
  for (const { 0: text, 1: quoted, 2: colon, index } of json.matchAll(TOKEN)) {
    const closes = text === '}' || text === ']';
    if (depth === 1 && quoted && colon) {
      name = JSON.parse(quoted) as string;
      start = index + text.length;
    } else if (depth === 1 && (closes || text === ',')) {
      members.push([name ?? String(members.length), json.slice(start, index).trim()]);
      start = index + 1;
    }
    if (text === '{' || text === '[') depth++;
    else if (closes) depth--;
  }
  return members;
}

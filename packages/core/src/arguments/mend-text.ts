import type { RepairKind } from '../types/tool-return';
import { endOfString } from './json-text';

export interface MendedText {
  text: string;
  kinds: Set<RepairKind>;
  /** A string, a bracket or a fence is still open at the end. */
  isCutOff: boolean;
}

/**
 * Removes a fence and trailing commas, and respells single quotes and raw line breaks. It never
 * adds an ending.
 */
export function mendText(original: string): MendedText {
  const kinds = new Set<RepairKind>();
  let text = original.trim();
  const fence = /^```(?:[A-Za-z][\w-]*(?=[\s[{]))?/.exec(text)?.[0];
  if (fence) {
    if (text.length < fence.length + 3 || !text.endsWith('```'))
      return { text, kinds, isCutOff: true };
    text = text.slice(fence.length, -3);
    kinds.add('markdown_fence');
  }

  const pieces: string[] = [];
  let depth = 0;
  const token = /["'[\]{},]|[^"'[\]{},\s]+/g;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    let [piece] = match;
    if (piece === '"' || piece === "'") {
      const end = endOfString(text, match.index);
      if (end === undefined) return { text, kinds, isCutOff: depth > 0 || pieces.length === 0 };
      token.lastIndex = end;
      if (piece === "'") kinds.add('single_quotes');
      const literal = toDoubleQuotes(text.slice(match.index, end));
      piece = escapeControls(literal);
      if (piece !== literal) kinds.add('control_character');
    } else if (piece === '[' || piece === '{') {
      depth++;
    } else if (piece === ']' || piece === '}') {
      depth--;
      if (pieces.at(-1) === ',' && !'[{,'.includes(pieces.at(-2) ?? ',')) {
        pieces.pop();
        kinds.add('trailing_comma');
      }
    }
    pieces.push(piece);
  }
  return { text: pieces.join(' '), kinds, isCutOff: depth > 0 };
}

/** A line break after a backslash is left, as it may continue the line or be part of it. */
function escapeControls(literal: string): string {
  return literal.replace(/\\.|[^ -\uffff]/gs, (found) =>
    found.length > 1 ? found : JSON.stringify(found).slice(1, -1),
  );
}

function toDoubleQuotes(literal: string): string {
  if (literal.startsWith('"')) return literal;
  const respell = (found: string) => (found === "\\'" ? "'" : found === '"' ? '\\"' : found);
  return `"${literal.slice(1, -1).replace(/\\.|"/gs, respell)}"`;
}

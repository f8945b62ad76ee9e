// The page bundles this file too, so it uses nothing of Node's.

/** What a terminal would obey instead of showing: controls, and marks that reorder or break text. */
const UNSAFE = /(?![\n\t])[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export function safeText(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNSAFE, escape);
}

export function safeLine(text: string): string {
  return safeText(text).replace(/\s+/g, ' ').trim();
}

/** JSON that parses to the same value, and that a terminal only shows. */
export function safeJson(value: unknown, indent = 2): string {
  return JSON.stringify(value, null, indent).replace(UNSAFE, escape);
}

/** `SearchDocs` becomes `search_docs`, and `readPDFFile` becomes `read_pdf_file`. */
export function snakeCase(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/([A-Z])([A-Z][a-z])/g, '$1_$2')
    .toLowerCase();
}

/** Most texts are ASCII, and need not be encoded to be measured. */
export function utf8Length(text: string): number {
  return /[\x80-\uffff]/.test(text) ? new TextEncoder().encode(text).length : text.length;
}

/** Moves an index back by one if it would cut a surrogate pair in half. */
export function wholeCharacterIndex(text: string, index: number): number {
  return index > 0 && (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}

export function clip(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${text.slice(0, wholeCharacterIndex(text, maxChars))}…`;
}

/** A short rendering of any value, for error messages. */
export function preview(value: unknown, maxChars = 80): string {
  if (typeof value === 'function') return value.name ? `function ${value.name}` : 'a function';
  try {
    return clip(JSON.stringify(value) ?? String(value), maxChars);
  } catch {
    return typeof value === 'bigint' ? `${value}n` : 'an object';
  }
}

/** The message of whatever was thrown, and never its stack. */
export function messageOf(thrown: unknown): string {
  try {
    if (typeof thrown === 'string') return thrown;
    const { message, name, errors } = Object(thrown) as Partial<AggregateError>;
    if (typeof message !== 'string') return preview(thrown, 1000);
    // A refused connection to a host with two addresses is an AggregateError with no message.
    return message || (errors?.length ? messageOf(errors[0]) : (name ?? 'Error'));
  } catch {
    return 'an unreadable error';
  }
}

/** Eight characters that depend only on the text (FNV-1a). Not for secrets. */
export function shortHash(text: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, '0');
}

/**
 * Keeps the head and the tail of a text, with a note between them that says how to read the rest.
 * The note counts towards `maxChars` unless it would crowd out most of the text.
 */
export function shorten(text: string, maxChars: number, callId?: string): string {
  if (text.length <= maxChars) return text;
  const note = (omitted: number, offset: number) => {
    const call = JSON.stringify({ call_id: callId, offset });
    const hint = callId === undefined ? '' : ` If offered, read_result(${call}) shows them.`;
    return `\n[… ${omitted} characters omitted.${hint}]\n`;
  };
  const kept = Math.max(maxChars - note(text.length, text.length).length, Math.min(maxChars, 40));
  const headEnd = wholeCharacterIndex(text, Math.ceil(kept / 2));
  let tailStart = text.length - Math.floor(kept / 2);
  if (wholeCharacterIndex(text, tailStart) !== tailStart) tailStart++;
  return text.slice(0, headEnd) + note(tailStart - headEnd, headEnd) + text.slice(tailStart);
}

/** Whether `short` is still exactly what `shorten` made of `text`. */
export function isShortened(short: string, text: string): boolean {
  // The text itself may hold such a note, so each is tried.
  return Array.from(short.matchAll(/\n\[… (\d+) characters omitted\..*\]\n/g)).some(
    ({ 0: note, 1: omitted, index }) =>
      short === text.slice(0, index) + note + text.slice(index + Number(omitted)),
  );
}

/** Half an emoji, left by a tool that sliced a string, is invalid JSON to some servers. */
export function wellFormed(words: string): string {
  return words.replace(/\p{Surrogate}/gu, '\ufffd');
}

/** The message in a failure's text, which a model reads with a label before it. */
export const withoutErrorLabel = (text: string) => text.replace(/^Error: /, '');

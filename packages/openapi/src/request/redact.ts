/** Blanks out the secrets that a server has repeated. */
export function redact(text: string, secrets: readonly string[]): string {
  const hasEscapes = text.includes('\\');
  return secrets.reduce(
    (rest, secret) => rest.replaceAll(hasEscapes ? escapedOrNot(secret) : secret, '[redacted]'),
    text,
  );
}

/** Some JSON writers escape punctuation, as `\/` or `\u003d`, and parsing would restore it. */
function escapedOrNot(secret: string): RegExp {
  const pattern = secret.replace(/\W/g, (character) => {
    const hex = character.charCodeAt(0).toString(16).padStart(4, '0');
    return `(?:\\\\u(?:${hex}|${hex.toUpperCase()})|\\\\?\\u${hex})`;
  });
  return new RegExp(pattern, 'g');
}

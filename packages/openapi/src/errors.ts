/**
 * A document that cannot be loaded.
 *
 * - `invalid_document` is bad syntax, another version, a malformed part, a `$ref` to nothing, or an
 *   object that contains itself.
 * - `remote_ref` is a `$ref` to a URL or a file.
 * - `too_large` is a document over `maxDocumentChars`, as text or with its YAML aliases written
 *   out, where each value counts 8 characters besides its text. It is also over 200 levels of
 *   nesting or of schema composition, or over 100,000 keys merged with `<<`.
 *
 * Responses, callbacks and webhooks are not checked.
 */
export class OpenApiError extends Error {
  override readonly name = 'OpenApiError';

  constructor(
    readonly code: 'invalid_document' | 'remote_ref' | 'too_large',
    /** A JSON Pointer such as `#/paths/~1pets/get`, or a line and column of the text. */
    readonly place: string,
    problem: string,
    options?: { cause?: unknown },
  ) {
    super(`OpenAPI document, at ${place}: ${problem}.`, options);
  }
}

/** A value that fits its schema, but that HTTP cannot carry as a plain value. */
export class UnsendableValue extends Error {
  constructor(
    readonly expected: string,
    readonly value: unknown,
  ) {
    super(`A value for a request must be ${expected}.`);
  }
}

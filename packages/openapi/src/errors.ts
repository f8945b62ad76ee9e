/** A document that cannot be loaded. */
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

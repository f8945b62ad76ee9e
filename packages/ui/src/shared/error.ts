/**
 * A chat request was refused, and nothing has run. Its message is fit for the client.
 *
 * - 400 is a malformed request or an invalid decision.
 * - 403 is edited arguments without `allowEdits`.
 * - 409 says that nothing waits for a decision.
 * - 413 is a body over `maxBytes`.
 * - 415 is a body that is not `application/json`, such as a form that another site has posted.
 *
 * A refusal that takes over five seconds, behind another turn, comes as the stream's error instead.
 */
export class UiRequestError extends Error {
  override readonly name = 'UiRequestError';

  constructor(
    /** The HTTP status to answer with. */
    readonly status: 400 | 403 | 409 | 413 | 415,
    message: string,
  ) {
    super(message);
  }

  /** The answer to send. Hono does so by itself. */
  getResponse(): Response {
    return plainResponse(this.status, this.message);
  }
}

export const malformed = (problem: string) => new UiRequestError(400, problem);

/** Both clients take the body of a refusal as their error's message. */
export function plainResponse(status: number, text: string): Response {
  const headers = {
    'content-type': 'text/plain; charset=utf-8',
    'x-content-type-options': 'nosniff',
  };
  return new Response(text, { status, headers });
}

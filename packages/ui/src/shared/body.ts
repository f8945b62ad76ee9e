import { isRecord } from '../../../core/src';
import { malformed, UiRequestError } from './error';

/** Reads a JSON object, and never more than `maxBytes` of it. */
export async function readBody(request: Request, maxBytes: number) {
  if (typeof request?.headers?.get !== 'function') {
    throw new TypeError(
      'Pass a web Request. In Express or Nest, toNodeHandler of srvx/node gives one.',
    );
  }
  // A page of another site can post any other type with the user's cookies, and no preflight.
  if (!/^application\/json\s*(;|$)/i.test(request.headers.get('content-type') ?? '')) {
    throw new UiRequestError(415, 'Post the request with the content type application/json.');
  }
  const tooLarge = () =>
    new UiRequestError(
      413,
      `The request is larger than ${maxBytes} bytes. Send only the newest message, or a smaller file.`,
    );
  if (Number(request.headers.get('content-length')) > maxBytes) throw tooLarge();
  if (request.bodyUsed) throw alreadyRead();

  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, controller) {
      size += bytes.length;
      if (size > maxBytes) throw tooLarge();
      controller.enqueue(bytes);
    },
  });
  // To cancel the body would close the connection before the refusal is sent.
  const counted = request.body?.pipeThrough(counter, { preventCancel: true });
  const body: unknown = await new Response(counted).json().catch((error: Error) => {
    if (size > maxBytes) throw tooLarge();
    // Behind a body parser, an adapter gives a stream that fails at once. That is no client's fault.
    if (size === 0 && error?.name === 'TypeError' && !request.signal.aborted) throw alreadyRead();
    throw malformed('The body is not valid JSON.');
  });
  if (!isRecord(body)) throw malformed('The body must be a JSON object.');
  return body;
}

const alreadyRead = () =>
  new TypeError(
    'The body was read already. In Nest, create the app with { rawBody: true }, and call ' +
      'app.useBodyParser in place of express.json(). In Express, put this route before ' +
      'express.json(). If your own code read it, read request.clone() instead.',
  );

import { malformed } from '../shared/error';

/** What is used of Node's `IncomingMessage`, which Express's request extends. */
export interface NodeRequest extends AsyncIterable<Uint8Array> {
  method?: string | undefined;
  url?: string | undefined;
  headers: Record<string, string | string[] | undefined>;
  readableEnded: boolean;
  /** What a body parser has made of it. */
  body?: unknown;
}

export function toWebRequest(
  req: NodeRequest,
  chunks: AsyncIterator<Uint8Array>,
  signal: AbortSignal,
): Request {
  const { method = 'GET', url = '' } = req;
  const headers = new Headers();
  for (const [name, values = []] of Object.entries(req.headers)) {
    // HTTP/2's pseudo-headers are not valid names here.
    if (!name.startsWith(':')) for (const value of [values].flat()) headers.append(name, value);
  }
  if (req.readableEnded)
    for (const name of ['length', 'encoding']) headers.delete(`content-${name}`);
  const hasBody = method !== 'GET' && method !== 'HEAD';
  const body = !hasBody ? null : req.readableEnded ? parsedBody(req.body) : streamOf(chunks);
  const init = { method, headers, body, signal, duplex: 'half' };
  return new Request(`http://localhost/${url.replace(/^\//, '')}`, init as RequestInit);
}

function parsedBody(body: unknown) {
  if (typeof body === 'string' || body instanceof Uint8Array) return body;
  try {
    return JSON.stringify(body);
  } catch {
    throw malformed('The body is nested too deeply.');
  }
}

/** It has no `cancel`, which would close the connection before a refusal is sent. */
function streamOf(chunks: AsyncIterator<Uint8Array>) {
  return new ReadableStream<Uint8Array>({
    async pull(controller) {
      const read = await chunks.next();
      if (read.done) controller.close();
      else controller.enqueue(read.value);
    },
  });
}

import { UiRequestError } from '../shared/error';
import { type NodeRequest, toWebRequest } from './request';
import { type NodeResponse, sendWebResponse } from './response';

/**
 * Answers a request of Express, of Nest on Express or of `node:http` with a route that is written
 * for web `Request` and `Response`.
 *
 * A body parser may have run, and then its size limit applies too. The request's `signal` aborts
 * when the client disconnects. Its URL has the host `localhost`. A `UiRequestError` is answered
 * with its status. Any other error rejects, for your framework to answer.
 */
export async function handleNodeRequest(
  req: NodeRequest,
  res: NodeResponse,
  route: (request: Request) => Response | Promise<Response>,
): Promise<void> {
  const left = new AbortController();
  // The client may have gone while a guard or a middleware was at work.
  if (res.destroyed) return;
  res.on('close', () => res.writableEnded || left.abort());

  const chunks = req[Symbol.asyncIterator]();
  let response: Response;
  try {
    response = await route(toWebRequest(req, chunks, left.signal));
  } catch (error) {
    void discard(chunks);
    if (!(error instanceof UiRequestError)) throw error;
    response = error.getResponse();
  }
  await sendWebResponse(response, res, left.signal);
  void discard(chunks);
}

/** A browser reads no answer until it has sent the whole of its request. */
async function discard(chunks: AsyncIterator<Uint8Array>): Promise<void> {
  try {
    while (!(await chunks.next()).done);
  } catch {
    // The client has gone.
  }
}

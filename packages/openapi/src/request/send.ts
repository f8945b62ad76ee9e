import type { Settings } from '../options';
import type { HttpRequest } from './build';
import { sendWithNode } from './on-node';

const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/**
 * Follows redirects only within the origin. A credential may sit in any header, in the query or
 * in the body, so leaving the origin with some of them stripped would not be safe.
 */
export async function send(
  first: HttpRequest,
  fetcher: Settings['fetch'],
  signal: AbortSignal,
): Promise<Response> {
  let request = first;
  for (let redirects = 0; ; redirects++) {
    const { url, ...init } = request;
    const response = await (fetcher === undefined && isRefusedByFetch(request)
      ? sendWithNode(request, signal)
      : (fetcher ?? fetch)(url.href, { ...init, redirect: 'manual', signal }));
    const target = redirectTarget(response, url);
    if (target?.origin !== url.origin || redirects === MAX_REDIRECTS) return response;
    void response.body?.cancel().catch(() => {});
    request = redirected(request, response.status, target);
  }
}

export function redirectTarget({ status, headers }: Response, from: URL): URL | undefined {
  const location = REDIRECTS.has(status) ? headers.get('location') : null;
  return location && URL.canParse(location, from.href) ? new URL(location, from) : undefined;
}

function redirected(request: HttpRequest, status: number, url: URL): HttpRequest {
  const { method } = request;
  const becomesGet = status === 303 ? method !== 'HEAD' : status < 303 && method === 'POST';
  if (!becomesGet) return { ...request, url };
  const { 'content-type': _, ...headers } = request.headers;
  return { method: 'GET', url, headers, body: undefined };
}

function isRefusedByFetch({ method, body }: HttpRequest): boolean {
  return method === 'TRACE' || (body !== undefined && (method === 'GET' || method === 'HEAD'));
}

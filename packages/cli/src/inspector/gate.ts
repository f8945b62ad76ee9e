import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

// Any port, so that a forwarded one works.
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

const digest = (text: string) => createHash('sha256').update(text).digest();

/** The inspector runs tools, so it answers only its own page, opened with the printed address. */
export function admit({ headers, url = '' }: IncomingMessage, token: string): URL {
  const { host = '', origin } = headers;
  if (!LOOPBACK_HOST.test(host)) throw new HttpError(403, 'The Host header must name loopback.');
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new HttpError(403, 'Requests from other origins are refused.');
  }
  const address = `http://${host}${url}`;
  if (!url.startsWith('/') || !URL.canParse(address))
    throw new HttpError(400, 'The URL is malformed.');

  const parsed = new URL(address);
  if (timingSafeEqual(digest(parsed.searchParams.get('token') ?? ''), digest(token))) return parsed;
  throw new HttpError(401, 'Open the address that "toolwright inspect" printed, with its token.');
}

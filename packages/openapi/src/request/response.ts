import { clip, toolReturn, type ToolReturn } from '../../../core/src';
import type { Settings } from '../options';
import { joinBytes, toBase64 } from './bytes';
import { asBuffer } from './on-node';
import { redact } from './redact';
import { redirectTarget } from './send';

const MAX_ERROR_CHARS = 2000;
/** Far more than is shown, so that a secret on the edge of what is shown is seen whole. */
const MAX_ERROR_BYTES = 64 * 1024;
const IMAGE = /^image\/(png|jpeg|gif|webp)$/;
const PDF = 'application/pdf';
const TEXT = /^text\/|json|xml|yaml|javascript|urlencoded/;

export async function readSuccess(
  response: Response,
  { maxResponseBytes: maxBytes, attachPdfs }: Settings,
  secrets: readonly string[],
): Promise<unknown> {
  const { bytes, isWhole } = await readBytes(response, maxBytes);
  const status = statusOf(response);
  if (!isWhole) {
    const message = `The call succeeded (${status}), but its response is over ${maxBytes} bytes.`;
    return toolReturn({ error: { code: 'too_large', message } });
  }
  if (bytes.length === 0) return toolReturn({ origin: undefined, resultForLlm: status });

  const mediaType = response.headers.get('content-type')?.split(';')[0]?.trim().toLowerCase() ?? '';
  const isAttached = attachPdfs && mediaType === PDF;
  if (
    !TEXT.test(mediaType) &&
    (IMAGE.test(mediaType) || isAttached || !isUtf8(bytes) || bytes.includes(0))
  ) {
    const resultForLlm = `${status}: ${bytes.length} bytes of ${mediaType || 'binary data'}.`;
    const images = IMAGE.test(mediaType)
      ? [{ type: 'image' as const, mediaType, data: toBase64(bytes) }]
      : [];
    const files = isAttached ? [{ type: 'file' as const, mediaType, data: toBase64(bytes) }] : [];
    return toolReturn({ origin: asBuffer(bytes), resultForLlm, images, files });
  }

  const text = decode(bytes, response);
  const origin = mediaType.includes('json') ? parseOrKeep(text) : text;
  const shown = redact(text, secrets);
  // Parsing rounds a 64-bit id, so the model reads such a response as the server wrote it.
  return shown !== text || /\d{16}/.test(text)
    ? toolReturn({ origin, resultForLlm: shown })
    : origin;
}

export async function readFailure(
  response: Response,
  url: URL,
  secrets: readonly string[],
): Promise<ToolReturn> {
  const text = await readBytes(response, MAX_ERROR_BYTES).then(
    ({ bytes }) => decode(bytes, response),
    () => '(the body was cut off)',
  );
  const body = clip(redact(text, secrets).trim(), MAX_ERROR_CHARS);
  const target = redirectTarget(response, url);
  const retryAfter = response.headers.get('retry-after');
  let heading = statusOf(response);
  if (target?.origin === url.origin) heading += ' (too many redirects)';
  else if (target) heading += ` (a redirect to another origin, ${target.origin}, is not followed)`;
  else if (retryAfter) heading += ` (Retry-After: ${retryAfter})`;

  const message = clip(redact(heading, secrets), 300) + (body && `: ${body}`);
  const origin = { status: response.status, headers: Object.fromEntries(response.headers), body };
  return toolReturn({ origin, error: { code: 'http_error', message } });
}

function statusOf({ status, statusText }: Response): string {
  return `HTTP ${status} ${statusText}`.trim();
}

async function readBytes({ body }: Response, maxBytes: number) {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  return { bytes: joinBytes(chunks).subarray(0, maxBytes), isWhole: size <= maxBytes };
}

function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

function decode(bytes: Uint8Array, { headers }: Response): string {
  const charset = /charset="?([\w-]+)/i.exec(headers.get('content-type') ?? '')?.[1];
  try {
    return new TextDecoder(charset).decode(bytes);
  } catch {
    return new TextDecoder().decode(bytes);
  }
}

function parseOrKeep(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

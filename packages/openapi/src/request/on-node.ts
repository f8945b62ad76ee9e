// What this entry takes from Node where the runtime has it. Nothing here is visible to a bundler.
import type { IncomingMessage } from 'node:http';
import { toBytes } from './bytes';
import type { HttpRequest } from './build';

interface Builtins {
  'node:http': typeof import('node:http');
  'node:https': typeof import('node:https');
  'node:stream': typeof import('node:stream');
}

function builtin<Name extends keyof Builtins>(name: Name): Builtins[Name] | undefined {
  const found = globalThis.process?.getBuiltinModule?.(name);
  if (found !== undefined) return found as Builtins[Name];
  // Node before 20.16. A bundler would follow `module.require`, and its own `module` has none.
  return Reflect.get(module, 'require')?.call(module, name) as Builtins[Name] | undefined;
}

/** A `Buffer` is a `Uint8Array` with more methods. */
export function asBuffer(bytes: Uint8Array): Uint8Array {
  return globalThis.Buffer?.from(bytes.buffer, bytes.byteOffset, bytes.length) ?? bytes;
}

/** Sends what `fetch` refuses to. */
export async function sendWithNode(
  { url, method, headers, body }: HttpRequest,
  signal: AbortSignal,
): Promise<Response> {
  const http = builtin(url.protocol === 'https:' ? 'node:https' : 'node:http');
  const stream = builtin('node:stream');
  if (http === undefined || stream === undefined) {
    const what = method === 'TRACE' ? method : `a ${method} with a body`;
    const message = `this runtime cannot send ${what}. Give fromOpenApi a fetch that can`;
    throw Object.assign(new Error(message), { code: 'ENOTSUP' });
  }
  const framed = { ...headers, 'content-length': toBytes(body ?? '').length };
  const message = await new Promise<IncomingMessage>((resolve, reject) => {
    http.request(url, { method, headers: framed, signal }, resolve).on('error', reject).end(body);
  });
  const { statusCode: status = 0, statusMessage: statusText, rawHeaders } = message;
  const isEmpty = [204, 205, 304].includes(status);
  if (isEmpty) message.resume();
  const received = new Headers();
  for (let at = 0; at < rawHeaders.length; at += 2) {
    received.append(rawHeaders[at] as string, rawHeaders[at + 1] as string);
  }
  const content = isEmpty ? null : stream.Readable.toWeb(message);
  return new Response(content, { status, statusText, headers: received });
}

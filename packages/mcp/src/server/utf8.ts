// The SDK reads bytes that are not UTF-8 as U+FFFD, and a tool would run on the garbled text.
import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import { Transform } from 'node:stream';

const PARSE_ERROR = -32700;
const LINE_FEED = 0x0a;

/** The answer to such bytes. It has their request's id, so that a client does not wait for ever. */
function refusalOf(bytes: Buffer) {
  const error = { code: PARSE_ERROR, message: 'The request is not UTF-8, and has not run.' };
  try {
    return { jsonrpc: '2.0', id: Object(JSON.parse(bytes.toString())).id ?? null, error };
  } catch {
    return { jsonrpc: '2.0', id: null, error };
  }
}

/** A request for the SDK to read, and then the refusal of its body if that was not UTF-8. */
export function watchBody(request: IncomingMessage) {
  const { method, url, headers } = request;
  const chunks: Buffer[] = [];
  async function* body() {
    for await (const chunk of request as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      yield chunk;
    }
  }
  return {
    request: { method, url, headers, [Symbol.asyncIterator]: body },
    refusal(): Response | undefined {
      const bytes = Buffer.concat(chunks.splice(0));
      return isUtf8(bytes) ? undefined : Response.json(refusalOf(bytes), { status: 400 });
    },
  };
}

/** Passes on the lines that are UTF-8, and gives `refuse` the answer to each that is not. */
export function utf8Lines(maxLineBytes: number, refuse: (line: string) => void): Transform {
  let [parts, size] = [[] as Buffer[], 0];
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      for (let start = 0, end; start < chunk.length; start = end) {
        end = chunk.indexOf(LINE_FEED, start) + 1 || chunk.length;
        parts.push(chunk.subarray(start, end));
        size += end - start;
        const isTooLong = size > maxLineBytes;
        if (chunk[end - 1] !== LINE_FEED && !isTooLong) continue;
        const line = Buffer.concat(parts);
        [parts, size] = [[], 0];
        // The SDK has its own answer to a line that is too long.
        if (isTooLong || isUtf8(line)) this.push(line);
        else refuse(`${JSON.stringify(refusalOf(line))}\n`);
      }
      done();
    },
  });
}

import { ResumeError, type RunStream } from '../../../agent/src';
import { plainResponse, UiRequestError } from './error';
import { type Move, Moves } from './moves';
import { type Read, RunReader } from './reader';

/** How a run is sent to a page. */
export interface UiResponseOptions {
  /**
   * Hears why a run failed, in place of `console.error`. If it returns text, the page gets that
   * rather than a fixed one.
   */
  onError?: ((error: unknown) => string | undefined | void) | undefined;
}

/** One response in one protocol. */
export interface Protocol {
  headers?: Record<string, string>;
  opening: object;
  write(move: Move): object[];
  closing?: string;
}

const FAILED = 'Something went wrong. Please try again.';
const HEARTBEAT = ':\n\n';
const HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-cache, no-transform',
  'x-accel-buffering': 'no',
};

const frame = (data: object) => `data: ${JSON.stringify(data)}\n\n`;

/** Waits for the run's first event, so that a run that is refused gets a status to match. */
export async function respond(stream: RunStream, protocol: Protocol, options: UiResponseOptions) {
  if (typeof stream?.next !== 'function') {
    throw new TypeError('Pass what stream() or resumeStream() gives, and not run() or resume().');
  }
  const reader = new RunReader(stream);
  let first: Read | undefined;
  try {
    first = await reader.next();
  } catch (error) {
    return refusalOf(error)?.getResponse() ?? plainResponse(500, wordFailure(error, options));
  }

  const moves = new Moves();
  const encoder = new TextEncoder();
  let isOver = false;
  const write = (some: Iterable<Move>) =>
    [...some].flatMap((move) => protocol.write(move).map(frame)).join('');
  const fail = (error: unknown) => {
    isOver = true;
    return write(moves.fail(refusalOf(error)?.message ?? wordFailure(error, options)));
  };
  const tell = (read: typeof first): string => {
    if (!read) return '';
    if (read.done) return ((isOver = true), protocol.closing ?? '');
    const event = read.value;
    if (event.type !== 'done') return write(moves.of(event));
    if (event.state !== 'failed') return write(moves.end(event, stream.result));
    return write(moves.fail(wordFailure(stream.result?.error ?? new Error(event.error), options)));
  };

  const body = new ReadableStream<Uint8Array>({
    start: (controller) =>
      controller.enqueue(encoder.encode(frame(protocol.opening) + tell(first))),
    async pull(controller) {
      if (isOver) return controller.close();
      const text = await reader.next().then(tell, fail);
      controller.enqueue(encoder.encode(text || HEARTBEAT));
    },
    cancel: () => reader.leave().catch((error: unknown) => void wordFailure(error, options)),
  });
  return new Response(body, { headers: { ...HEADERS, ...protocol.headers } });
}

function refusalOf(error: unknown): UiRequestError | undefined {
  if (!(error instanceof ResumeError)) return undefined;
  if (error.code === 'invalid_decision') return new UiRequestError(400, error.message);
  if (error.code !== 'nothing_pending') return undefined;
  // The error's own message names the conversation as the server knows it.
  return new UiRequestError(409, 'Nothing waits for a decision. It may have been made already.');
}

function wordFailure(error: unknown, { onError = logFailure }: UiResponseOptions): string {
  try {
    const text = onError(error);
    return typeof text === 'string' ? text : FAILED;
  } catch (thrown) {
    logFailure(thrown);
    return FAILED;
  }
}

function logFailure(error: unknown): void {
  console.error('A run for a chat page failed.', error);
}

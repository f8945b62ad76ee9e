import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { DEFAULT_LIMITS, getOwn, isRecord, messageOf, randomHex } from '../../../core/src';
import { CliError } from '../errors';
import { readUtf8 } from '../utf8';
import { type Body, createApi, type Route, type Subjects } from './api';
import { admit, HttpError } from './gate';

/** By way of the package's root, so that the sources find the built page too. */
const PAGE_FOLDER = join(__dirname, '../../../../dist/cli/page');

/** Arguments travel as text within JSON, where escaping may double them. */
const MAX_BODY_BYTES = 4 * DEFAULT_LIMITS.maxBytes;

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'cache-control': 'no-store',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

export async function serveInspector(subjects: Subjects, port: number) {
  const token = randomHex(16);
  const files = readPage(token);
  const api = createApi(subjects);

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname } = admit(request, token);
    const file = request.method === 'GET' && files.get(pathname);
    if (file) return void response.writeHead(200, headersFor(file.type)).end(file.text);

    const route = request.method === 'POST' && getOwn(api, pathname.replace(/^\/api\//, ''));
    if (!route) throw new HttpError(404, 'There is nothing here.');
    await runRoute(route, await readBody(request), response);
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error: unknown) => {
      if (response.headersSent) return void response.destroy();
      const status = error instanceof HttpError ? error.status : 500;
      response.writeHead(status, headersFor('text/plain')).end(messageOf(error));
    });
  });
  await once(server.listen({ port, host: '127.0.0.1' }), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

function readPage(token: string) {
  if (!existsSync(PAGE_FOLDER)) throw new CliError('The page is not built. Run "npm run build".');
  const read = (name: string) => readFileSync(join(PAGE_FOLDER, name), 'utf8');
  return new Map([
    ['/', { type: 'text/html', text: read('index.html').replaceAll('{token}', token) }],
    ['/main.js', { type: 'text/javascript', text: read('main.js') }],
    ['/main.css', { type: 'text/css', text: read('main.css') }],
  ]);
}

const headersFor = (type: string) => ({ ...HEADERS, 'content-type': `${type}; charset=utf-8` });

/** Answers with lines of JSON, of which the route's value is the last. */
async function runRoute(route: Route, body: Body, response: ServerResponse): Promise<void> {
  const controller = new AbortController();
  response.on('close', () => response.writableEnded || controller.abort());
  const send = (value: unknown) =>
    new Promise<void>((sent) => {
      if (!response.headersSent) response.writeHead(200, headersFor('application/x-ndjson'));
      response.write(`${JSON.stringify(value)}\n`, () => sent());
    });
  await send(await route(body, { signal: controller.signal, send }));
  response.end();
}

async function readBody(request: IncomingMessage): Promise<Body> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    if ((size += chunk.length) <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  if (size > MAX_BODY_BYTES) throw new HttpError(413, 'The request is too large.');
  const text = readUtf8(Buffer.concat(chunks));
  if (text === undefined) throw new HttpError(400, 'The request is not UTF-8.');
  try {
    const body: unknown = JSON.parse(text);
    if (isRecord(body)) return body;
  } catch {
    // It gets the same answer as JSON of the wrong kind.
  }
  throw new HttpError(400, 'The request must hold a JSON object.');
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import { ToolRegistry } from 'toolwright';
import { fromOpenApi } from 'toolwright/openapi';

const servers = [];

afterEach(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

export function sendJson(response, value, status = 200) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}

/** A loopback server that records each request, and lasts until the end of the test. */
export async function listen(answer = (_, response) => sendJson(response, { done: true })) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const bytes = Buffer.concat(await request.toArray());
    const { method, url, headers } = request;
    requests.push({ method, url, headers, bytes, body: bytes.toString() });
    answer(requests.at(-1), response);
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, requests, server };
}

/** A document with one operation, named `op`. */
export function documentOf({ path = '/things', method = 'post', root = {}, ...operation } = {}) {
  return {
    ...(root.swagger ? {} : { openapi: '3.0.3' }),
    info: { title: 'Things', version: '1' },
    paths: { [path]: { [method]: { operationId: 'op', ...operation } } },
    ...root,
  };
}

/** Loads a one-operation document against a server of its own. */
export async function setUp(operation, { answer, registryOptions, ...options } = {}) {
  const { url, requests, server } = await listen(answer);
  const tools = await fromOpenApi(documentOf(operation), { baseUrl: url, ...options });
  const registry = new ToolRegistry(registryOptions).register(tools);
  const call = (args = {}, more) => registry.call({ name: 'op', arguments: args }, more);
  const sent = async (args, more) => {
    expect((await call(args, more)).error).toBeUndefined();
    return requests.at(-1);
  };
  return { url, server, requests, registry, call, sent, schema: tools[0].paramsJsonSchema };
}

export const STRING = { type: 'string' };
export const parameter = (location, name, more) => ({
  name,
  in: location,
  schema: STRING,
  ...more,
});
export const objectOf = (properties, more) => ({ type: 'object', properties, ...more });
export const ref = (name) => ({ $ref: `#/components/schemas/${name}` });

export function bodyOf(schema, mediaType = 'application/json', encoding) {
  return { requestBody: { required: true, content: { [mediaType]: { schema, encoding } } } };
}

/** Reads a form or multipart body with the platform's parser. */
export function formOf({ bytes, headers }) {
  return new Response(bytes, { headers: { 'content-type': headers['content-type'] } }).formData();
}

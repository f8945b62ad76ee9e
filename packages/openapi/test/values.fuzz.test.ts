import fc from 'fast-check';
import { fromOpenApi, OpenApiError } from 'toolwright/openapi';
import { ToolRegistry } from 'toolwright';
import { bodyOf, documentOf, objectOf, parameter, ref } from './support';

const settings = {
  numRuns: Number(process.env.FUZZ_RUNS ?? 300),
  seed: Number(process.env.FUZZ_SEED ?? 6),
};

const pieces = fc.constantFrom(...'./\\?#&=;%@: \r\n\t{}+,é😀a', '..', '%2e', '%2f', '\ud800');
const text = fc.string({ unit: pieces, maxLength: 5 });
const parameters = [parameter('query', 'q'), parameter('header', 'h'), parameter('cookie', 'c')];

test('any text arrives as the value that it was, or is refused', async () => {
  let request;
  let sentCount = 0;
  const fetch = async (url, init) => ((request = new Request(url, init)), new Response('ok'));
  const document = documentOf({ path: '/a/{p}/b', parameters });
  const tools = await fromOpenApi(document, { baseUrl: 'http://127.0.0.1/v1', fetch });
  const registry = new ToolRegistry().register(tools);

  const property = fc.asyncProperty(fc.constantFrom(...'pqhc'), text, async (name, value) => {
    const args = { p: 'p', q: 'q', h: 'h', c: 'c', [name]: value };
    const { error } = await registry.call({ name: 'op', arguments: args });
    if (error) return void expect(error.code).toBe('invalid_arguments');
    sentCount++;
    const { origin, pathname, searchParams } = new URL(request.url);
    expect(origin).toBe('http://127.0.0.1');
    expect(pathname.split('/').map(decodeURIComponent)).toEqual(['', 'v1', 'a', args.p, 'b']);
    expect([...searchParams]).toEqual([['q', args.q]]);
    expect([...request.headers.keys()]).toEqual(['accept', 'cookie', 'h']);
    expect(request.headers.get('h')).toBe(args.h.trim());
    expect(request.headers.get('cookie').split(';').map(decodeURIComponent)).toEqual([
      `c=${args.c}`,
    ]);
  });
  await fc.assert(property, settings);
  expect(sentCount).toBeGreaterThan(settings.numRuns / 2);
});

function placesIn(value, path = []) {
  if (typeof value !== 'object' || value === null) return [path];
  return [path, ...Object.keys(value).flatMap((key) => placesIn(value[key], [...path, key]))];
}

test('a document with any part replaced loads or gets an error with a place', async () => {
  const Node = objectOf({ next: ref('Node'), list: { items: { oneOf: [{ enum: ['a'] }] } } });
  const source = JSON.stringify(
    documentOf({
      path: '/{id}',
      tags: ['a'],
      parameters,
      ...bodyOf({ allOf: [ref('Node')] }, 'multipart/form-data', { next: { style: 'form' } }),
      root: {
        servers: [{ url: 'http://{host}', variables: { host: { default: '127.0.0.1' } } }],
        security: [{ key: [] }],
        components: {
          schemas: { Node: { ...Node, description: 'A node.', required: ['next'] } },
          securitySchemes: { key: { type: 'apiKey', in: 'query', name: 'k' } },
        },
      },
    }),
  );
  const places = fc.constantFrom(...placesIn(JSON.parse(source)).slice(1));
  const values = fc.constantFrom(
    null,
    true,
    7,
    '',
    'x',
    [],
    [null],
    {},
    { $ref: '#' },
    ref('Node'),
  );

  const property = fc.asyncProperty(places, values, async (place, value) => {
    const document = JSON.parse(source);
    place.slice(0, -1).reduce((parent, key) => parent[key], document)[place.at(-1)] = value;
    const outcome = await fromOpenApi(document).catch((error) => error);
    if (!Array.isArray(outcome)) return void expect(outcome).toBeInstanceOf(OpenApiError);
    expect(new ToolRegistry().register(outcome).getSchemas()).toHaveLength(outcome.length);
  });
  await fc.assert(property, settings);
});

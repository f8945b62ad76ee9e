import { fromOpenApi } from 'toolwright/openapi';
import { bodyOf, documentOf, listen, parameter, ref } from './support';

const YAML = `openapi: 3.0
info: { title: Café, version: 2024-01-01 }
x-shared: &page
  in: query
  schema: { type: string, enum: [2024-01-01, no] }
paths:
  x-note: ignored
  /cups:
    get:
      operationId: listCups
      summary: Lists cups.
      description: |
        Café only.
      parameters:
        - <<: *page
          name: since
`;
const JSON_TEXT = JSON.stringify(documentOf(), null, 2);

const namesOf = async (...args) => (await fromOpenApi(...args)).map(({ name }) => name);
const faultOf = (...args) =>
  fromOpenApi(...args).then(
    () => 'it loaded',
    (error) => error,
  );
const withPaths = (paths) => ({ openapi: '3.1.0', paths });

describe('text', () => {
  const forms = [
    ['as it is', (text) => text],
    ['with a BOM and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['as UTF-8 bytes', (text) => Buffer.from(`\uFEFF${text}`)],
    ['as UTF-16 bytes', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['as big-endian UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
  ];

  test.each(forms)('YAML with anchors and JSON, %s', async (_, save) => {
    const [tool] = await fromOpenApi(save(YAML));
    expect(tool.description).toBe('Lists cups.\n\nCafé only.');
    expect(tool.paramsJsonSchema.properties).toEqual({
      since: { type: 'string', enum: ['2024-01-01', 'no'] },
    });
    expect(await namesOf(save(JSON_TEXT))).toEqual(['op']);
  });

  test.each([
    ['a brace', 'x-a:\n  example: {\n    "id": 1\n  }\n'],
    ['a bracket', 'x-a:\n  - enum: [\n    a,\n  b\n]\n'],
    ['a quoted text', 'x-a:\n  note: "one\n  two"\n'],
  ])('YAML in which %s goes on with too little indentation', async (_, part) => {
    expect(await namesOf(YAML.replace('paths:', `${part}paths:`))).toEqual(['listCups']);
  });

  test('YAML between document markers', async () => {
    expect(await namesOf(`---\n${YAML}---\n`)).toEqual(['listCups']);
  });

  test("the caller's object is left as it was", async () => {
    const document = documentOf(bodyOf({ type: 'file', default: 1, enum: [1] }));
    const before = JSON.stringify(document);
    await fromOpenApi(document);
    expect(JSON.stringify(document)).toBe(before);
  });
});

describe('names and filters', () => {
  const document = withPaths({
    '/pets/{petId}': { get: { tags: ['pets'] }, put: { operationId: 'save', tags: ['pets'] } },
    '/a': { put: { operationId: 'save', deprecated: true }, get: { operationId: 'save_2' } },
    '/b.json': { get: { operationId: 'repos/list all' }, put: { operationId: '保存' } },
    '/c': { get: { operationId: 404 }, put: { operationId: 'créerＡ' } },
  });

  test('missing, repeated and unusable ids get readable names', async () => {
    expect(await namesOf(document)).toEqual([
      'get_pets_by_pet_id',
      'save',
      'save_3',
      'save_2',
      'repos_list_all',
      'put_b_json',
      '_404',
      'creerA',
    ]);
  });

  test.each([
    [{ tags: ['pets'] }, ['get_pets_by_pet_id', 'save']],
    [{ operations: ['repos/list all', 'save_3'] }, ['save_3', 'repos_list_all']],
    [{ tags: ['pets'], filter: ({ method }) => method === 'PUT' }, ['save']],
    [{ filter: ({ deprecated }) => deprecated }, ['save_3']],
    [{ operations: [] }, []],
  ])('the filter %j', async (options, names) => {
    expect(await namesOf(document, options)).toEqual(names);
  });

  test.each([
    ['null', ({ path }) => path.match(/^\/a/), ['save_3', 'save_2'], 0],
    [
      'undefined',
      ({ path }) => (path.startsWith('/a') ? undefined : false),
      ['save_3', 'save_2'],
      1,
    ],
    ['a promise', async () => false, [], 1],
  ])('a filter that may give %s', async (_, filter, names, warnings) => {
    const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
    try {
      expect(await namesOf(document, { filter })).toEqual(names);
      expect(warn).toHaveBeenCalledTimes(warnings);
    } finally {
      warn.mockRestore();
    }
  });

  test('tags carry over, and a tool with no text is described by its route', async () => {
    const [tool] = await fromOpenApi(document);
    expect(tool).toMatchObject({ tags: ['pets'], description: 'GET /pets/{petId}' });
  });

  test('a broken operation can be filtered out', async () => {
    const paths = { '/a/{id}': { get: {}, post: bodyOf(ref('Gone')) } };
    const options = { operations: ['get_a_by_id'], parameters: { id: 1 } };
    expect(await namesOf(withPaths(paths), options)).toEqual(['get_a_by_id']);
  });

  test.each([
    [{ tags: ['pet'] }, 'no tag "pet". Use one of ["pets"]'],
    [{ operations: ['sav'] }, 'no operation "sav"'],
    [{ credentials: { key: 'k' } }, 'no security scheme "key"'],
    [{ parameters: { petID: 1 } }, 'no parameter "petID"'],
    [{ baseURL: 'http://127.0.0.1' }, 'no option "baseURL"'],
    [{ baseUrl: 'localhost:80' }, 'baseUrl must be an absolute'],
    [{ baseUrl: 'http://u:p@127.0.0.1' }, 'no login'],
    [{ headers: new Headers() }, 'headers must be a plain object'],
    [{ tags: 'pets' }, 'tags must be a list'],
    [{ timeoutMs: 0 }, 'timeoutMs must be a whole number'],
  ])('the option %j is refused', async (options, message) => {
    const expected = { code: 'invalid_option', message: expect.stringContaining(message) };
    expect(await faultOf(document, options)).toMatchObject(expected);
  });
});

describe('a broken document', () => {
  const at = '#/paths/~1things/post';
  const loop = { components: { parameters: { A: { $ref: '#/components/parameters/A' } } } };

  test.each([
    ['{\n  "openapi": "3.0.0"\n  "paths": {}\n}', 'line 3, column 3', 'not valid JSON'],
    [
      '{\n  "openapi": "3.0.0",\n  "paths": oops,\n  "info": {}\n}',
      'line 3, column 12',
      'not valid JSON',
    ],
    ['{\n  "openapi":', 'line 2, column 13', 'not valid JSON'],
    ['openapi: 3.0.0\npaths: {}\npaths: {}', 'line 3, column 1', 'duplicated'],
    ['openapi: 3.0.0\npaths: *gone', expect.stringMatching(/^line 2/), 'alias'],
    ['openapi: 3.0.0\npaths: &a { /x: *a }', '#/paths/~1x', 'contains itself'],
    [Buffer.from('a: 1\nb: é', 'latin1'), 'line 2, column 4', 'not valid UTF-8'],
    ['', '#', 'holds 0'],
    ['./openapi.yaml', '#', 'read it first'],
    [undefined, '#', 'expected the document'],
    [{ paths: {} }, '#/openapi', 'is missing'],
    [{ openapi: '4.0.0' }, '#/openapi', '3.1.x'],
    [{ swagger: '2.0' }, '#/paths', 'is missing'],
    [withPaths({ things: {} }), '#/paths/things', 'start with "/"'],
    [documentOf({ parameters: {} }), `${at}/parameters`, 'a list'],
    [documentOf({ parameters: [{ in: 'query' }] }), `${at}/parameters/0/name`, 'missing'],
    [documentOf({ parameters: [parameter('url', 'a')] }), `${at}/parameters/0/in`, 'one of path'],
    [
      documentOf({ parameters: [parameter('header', 'a: b')] }),
      `${at}/parameters/0/name`,
      'header name',
    ],
    [
      documentOf({ parameters: [loop.components.parameters.A], root: loop }),
      '#/components/parameters/A',
      'back to itself',
    ],
    [
      documentOf(bodyOf(ref('Gone'))),
      `${at}/requestBody/content/application~1json/schema/$ref`,
      'points to nothing',
    ],
  ])('case %# names its place', async (document, place, problem) => {
    const message = expect.stringContaining(problem);
    expect(await faultOf(document)).toMatchObject({ code: 'invalid_document', place, message });
  });

  test('a remote $ref is refused and not fetched', async () => {
    const { url, requests } = await listen();
    for (const $ref of [`${url}/pet.json#/Pet`, './pet.yaml']) {
      for (const part of [
        bodyOf({ $ref }),
        { parameters: [{ $ref }] },
        { requestBody: { $ref } },
      ]) {
        const message = expect.stringContaining($ref);
        expect(await faultOf(documentOf(part))).toMatchObject({ code: 'remote_ref', message });
      }
    }
    const unread = documentOf({ responses: { 200: { $ref: `${url}/ok.json` } } });
    expect(await namesOf(unread)).toEqual(['op']);
    expect(requests).toEqual([]);
  });
});

describe('limits', () => {
  const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n');
  const tenfold = (n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(10)}]`;

  test.each([
    ['long text', ' '.repeat((32 << 20) + 1)],
    ['aliases of aliases', `${YAML}a0: &a0 [x]\n${lines(30, tenfold)}`],
    ['aliases of a long text', `${YAML}a: &a ${'x'.repeat(1e5)}\nb: [${'*a,'.repeat(400)}]`],
    [
      'a deep chain of aliases',
      `${YAML}a0: &a0 []\n${lines(300, (n) => `a${n + 1}: &a${n + 1} [*a${n}]`)}`,
    ],
    [
      'many merges',
      `${YAML}a: &a {${lines(1000, (n) => ` k${n}: 1,`)} }\n${lines(200, (n) => `m${n}: { <<: *a }`)}`,
    ],
    [
      'aliases in keys',
      `a: &a ${'x'.repeat(1e5)}\nb: &b [${'*a,'.repeat(100)}]\n${lines(9, (n) => `k${n}: { *b : 1 }`)}`,
    ],
    ['deep YAML', `a: ${'['.repeat(1e5)}`],
    ['deep JSON', `{"a":${'['.repeat(1e5)}${']'.repeat(1e5)}}`],
  ])('%s is refused', async (_, text) => {
    expect(await faultOf(text)).toMatchObject({ name: 'OpenApiError', code: 'too_large' });
  });

  test('an endless line of inheritance is refused', async () => {
    const schemas = Array.from({ length: 2000 }, (_, n) => ({ allOf: [ref(n + 1)] }));
    const root = { components: { schemas: { ...schemas, 2000: {} } } };
    expect((await faultOf(documentOf({ root, ...bodyOf(ref(0)) }))).code).toBe('too_large');
  });

  test('the size limit can be set, and many modest aliases are within it', async () => {
    const text = `${YAML}more: [${'*page,'.repeat(5000)}]`;
    expect(await namesOf(text)).toEqual(['listCups']);
    expect((await faultOf(text, { maxDocumentChars: 100_000 })).code).toBe('too_large');
  });
});

import { bodyOf, formOf, objectOf, ref, setUp, STRING } from './support';

const FORM = 'application/x-www-form-urlencoded';
const MULTIPART = 'multipart/form-data';
const BINARY = { type: 'string', format: 'binary' };

test.each([[{ a: 1 }], [[1]], ['text'], [0], [null]])('a JSON body of %j', async (body) => {
  const { sent } = await setUp(bodyOf({}, 'application/merge-patch+json'));
  expect(await sent({ body })).toMatchObject({
    body: JSON.stringify(body),
    headers: { 'content-type': 'application/merge-patch+json' },
  });
});

test('JSON is preferred, and an optional body may be left out', async () => {
  const content = { 'application/xml': {}, [FORM]: {}, 'application/json': {} };
  const { sent } = await setUp({ requestBody: { content } });
  expect((await sent({ body: {} })).headers['content-type']).toBe('application/json');
  expect((await sent()).headers['content-type']).toBeUndefined();
});

test('a form repeats lists, writes objects as JSON, and follows its encoding', async () => {
  const encoding = { meta: { style: 'deepObject' }, ids: { explode: false } };
  const { sent } = await setUp(bodyOf(objectOf({}), FORM, encoding));
  const body = { to: '+1 a&b=c', tag: ['x', 'y'], json: { a: 1 }, meta: { k: 'v' }, ids: [1, 2] };
  expect([...(await formOf(await sent({ body: { ...body, none: null } })))]).toEqual([
    ['to', '+1 a&b=c'],
    ['tag', 'x'],
    ['tag', 'y'],
    ['json', '{"a":1}'],
    ['meta[k]', 'v'],
    ['ids', '1,2'],
  ]);
});

test('a multipart body carries fields, JSON and files byte for byte', async () => {
  const Upload = objectOf({ note: STRING, logo: BINARY, pages: { type: 'array', items: BINARY } });
  const { sent } = await setUp({
    root: { components: { schemas: { Upload } } },
    ...bodyOf({ allOf: [ref('Upload')] }, MULTIPART, { logo: { contentType: 'image/png' } }),
  });
  const request = await sent({
    body: {
      note: 'one\ntwo',
      meta: { a: 1 },
      logo: { content: 'AP+A', encoding: 'base64', filename: 'logo.png' },
      pages: ['/etc/hostname', { content: 'é', mediaType: 'text/plain' }],
    },
  });
  const form = await formOf(request);
  expect(form.get('note')).toBe('one\ntwo');
  expect(request.body).toContain('name="meta"\r\nContent-Type: application/json\r\n\r\n{"a":1}');
  expect([form.get('logo').name, form.get('logo').type]).toEqual(['logo.png', 'image/png']);
  expect([...new Uint8Array(await form.get('logo').arrayBuffer())]).toEqual([0, 255, 128]);
  const pages = await Promise.all(form.getAll('pages').map((page) => page.text()));
  expect(pages).toEqual(['/etc/hostname', 'é']);
});

test('a file name or a field name cannot add a header to its part', async () => {
  const { sent, call } = await setUp(bodyOf(objectOf({ file: BINARY }), MULTIPART));
  const name = 'a"\r\nX-Added: 1';
  const request = await sent({ body: { [name]: 'x', file: { content: 'x', filename: name } } });
  expect(request.body).not.toContain('\nX-Added');
  expect([...(await formOf(request))]).toHaveLength(2);
  const typed = await call({ body: { file: { content: 'x', mediaType: 'a/b\r\nX-Added: 1' } } });
  expect(typed.error.code).toBe('invalid_arguments');
});

test('other media types take text or a file, and damaged base64 is refused', async () => {
  const xml = await setUp(bodyOf(objectOf({}), 'application/xml'));
  expect((await xml.sent({ body: '<a/>' })).body).toBe('<a/>');

  const { sent, call } = await setUp(bodyOf(BINARY, '*/*'));
  const { bytes, headers } = await sent({ body: { content: 'AP8=', encoding: 'base64' } });
  expect([headers['content-type'], ...bytes]).toEqual(['application/octet-stream', 0, 255]);
  const damaged = await call({ body: { content: 'data:image/png;AP8=', encoding: 'base64' } });
  expect(damaged.error).toMatchObject({ code: 'invalid_arguments', issues: [{ path: '/body' }] });
});

describe('Swagger 2.0', () => {
  const root = { swagger: '2.0', definitions: { Pet: objectOf({ age: { type: 'integer' } }) } };
  const field = (name, type, more) => ({ name, in: 'formData', type, ...more });

  test('a body parameter', async () => {
    const parameters = [{ name: 'pet', in: 'body', schema: { $ref: '#/definitions/Pet' } }];
    const { sent, call } = await setUp({ root, parameters });
    expect((await sent({ body: { age: 3 } })).body).toBe('{"age":3}');
    expect((await call({ body: { age: 'old' } })).error.issues[0].path).toBe('/body/age');
  });

  test('form fields', async () => {
    const parameters = [field('a', 'string', { required: true }), field('b', 'array')];
    const { sent, call } = await setUp({ root, parameters });
    expect(await sent({ body: { a: 'x y', b: [1, 2] } })).toMatchObject({
      body: 'a=x%20y&b=1,2',
      headers: { 'content-type': FORM },
    });
    expect((await call({ body: {} })).error.code).toBe('invalid_arguments');
  });

  test('a file makes the form multipart', async () => {
    const { sent } = await setUp({ root, parameters: [field('photo', 'file')] });
    const form = await formOf(await sent({ body: { photo: 'pixels' } }));
    expect(await form.get('photo').text()).toBe('pixels');
  });
});

describe('a GET with a body, which fetch refuses', () => {
  const operation = { method: 'get', ...bodyOf(objectOf({ q: STRING })) };
  const { getBuiltinModule } = process;
  afterEach(() => Object.assign(process, { getBuiltinModule }));

  test.each([
    ['this Node', getBuiltinModule],
    ['a Node before 20.16', undefined],
  ])('is sent on %s', async (_, getBuiltinModule) => {
    Object.assign(process, { getBuiltinModule });
    const { sent } = await setUp(operation);
    expect(await sent({ body: { q: 'é' } })).toMatchObject({ method: 'GET', body: '{"q":"é"}' });
  });
});

describe('a file in base64', () => {
  const operation = bodyOf({ type: 'string', format: 'binary' }, 'application/octet-stream');
  const file = (content) => ({ body: { content, encoding: 'base64' } });

  test.each(['+/8=', '-_8', '+/\r\n8=\n'])('%j is decoded', async (content) => {
    const { sent } = await setUp(operation);
    expect([...(await sent(file(content))).bytes]).toEqual([251, 255]);
  });

  test.each(['AAAAA', 'AA=A', 'AA!A'])('%j is refused as damaged', async (content) => {
    const { call, requests } = await setUp(operation);
    expect((await call(file(content))).error.code).toBe('invalid_arguments');
    expect(requests).toEqual([]);
  });
});

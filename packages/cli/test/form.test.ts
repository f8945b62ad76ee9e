import * as form from '../page/tools/form-json';
import { formOf } from '../page/tools/form-model';

const { fieldAt, jsonOf, withoutItem } = form;

const [string, integer] = [{ type: 'string' }, { type: 'integer' }];
const object = (properties, required = []) => ({ type: 'object', properties, required });
const draftOf = (typed) => new Map(Object.entries(typed));
const sent = (schema, draft) => jsonOf(formOf(schema, draft), draft);

it.each([
  [{ type: ['string', 'null'] }, 'text'],
  [{ anyOf: [integer, { type: 'null' }] }, 'number'],
  [{ anyOf: [{ const: 'a' }, { enum: ['b', 1] }] }, 'choice'],
  [{ allOf: [object({ a: string }), object({ b: string })] }, 'object'],
  [{ type: 'array', items: string }, 'list'],
  [{ type: 'array', prefixItems: [string], items: false }, 'json'],
  [{ anyOf: [string, integer] }, 'json'],
  [{ type: 'object' }, 'json'],
  [true, 'json'],
])('edits %j as %s', (schema, kind) => {
  expect(formOf(object({ field: schema }, ['field']), new Map()).children[0].kind).toBe(kind);
});

it('ends a recursive schema with a field of JSON', () => {
  const node = object({ next: { $ref: '#/$defs/node' } }, ['next']);
  const root = formOf({ ...node, $defs: { node } }, new Map());
  expect(fieldAt(root, new Map(), '/next'.repeat(20))).toMatchObject({
    kind: 'json',
    pointer: '/next'.repeat(5),
  });
});

it('sends what was typed, without rounding or mending it', () => {
  const schema = object({ id: integer, n: integer, 'a/b': string, left: string });
  const draft = draftOf({ '/id': '9007199254740993', '/n': '1,"x":2', '/a~1b': '5' });
  expect(sent(schema, draft)).toBe('{"id":9007199254740993,"n":"1,\\"x\\":2","a/b":"5"}');
});

it('folds an optional object, and leaves it out until something in it is filled', () => {
  const inner = object({ list: { type: 'array', items: string }, name: string }, ['list']);
  expect(formOf(object({ inner }), new Map()).children[0].kind).toBe('folded');
  expect(sent(object({ inner }), draftOf({ '/inner': '' }))).toBe('{}');
  expect(sent(object({ inner }), draftOf({ '/inner': '', '/inner/name': 'x' }))).toBe(
    '{"inner":{"list":[],"name":"x"}}',
  );
});

it('moves later items up when one is removed', () => {
  const schema = object({ l: { type: 'array', items: object({ n: integer }) }, l2: integer });
  const draft = draftOf({ '/l': '3', '/l/0/n': '0', '/l/1/n': '1', '/l/2/n': '2', '/l2': '9' });
  expect(sent(schema, withoutItem(draft, { list: '/l', index: 1 }))).toBe(
    '{"l":[{"n":0},{"n":2}],"l2":9}',
  );
});

it('leaves a blank item out, and finds the item that an issue is about', () => {
  const schema = object({ l: { type: 'array', items: object({ n: integer }) } });
  const draft = draftOf({ '/l': '3', '/l/1/n': '1', '/l/2/n': 'x' });
  expect(sent(schema, draft)).toBe('{"l":[{"n":1},{"n":"x"}]}');
  expect(fieldAt(formOf(schema, draft), draft, '/l/1/n').pointer).toBe('/l/2/n');
});

describe('from JSON back to the form', () => {
  const schema = object({
    id: integer,
    'a/b': string,
    gift: { type: 'boolean' },
    any: {},
    inner: object({ tags: { type: 'array', items: string } }),
  });

  it.each([
    '{}',
    '{"id":9007199254740993,"a/b":"x,\\"y\\": {","gift":false}',
    '{"id":"5","any":{"deep":[1,{"a":[]}]},"inner":{"tags":["a","5"]}}',
    '{"id":null,"any":""}',
  ])('keeps %s exactly', (json) => {
    const { draft, lost } = form.draftOf(schema, ` ${json}\n`);
    expect([sent(schema, draft), lost]).toEqual([json, []]);
  });

  it.each([
    ['{"id":1,', ['']],
    ['[1]', ['']],
    ['{"other":1,"gift":"yes"}', ['/other', '/gift']],
    ['{"a/b":""}', ['/a~1b']],
    ['{"inner":{"tags":["a",5]}}', ['/inner/tags/1']],
    ['{"inner":{}}', ['/inner']],
  ])('says what it cannot hold of %s', (json, lost) => {
    expect(form.draftOf(schema, json).lost).toEqual(lost);
  });
});

import { fieldAt, formOf, jsonOf, withoutItem } from '../page/tools/form-model';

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
  const form = formOf({ ...node, $defs: { node } }, new Map());
  expect(fieldAt(form, '/next'.repeat(20))).toMatchObject({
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
  expect(sent(schema, withoutItem(draft, '/l', 1))).toBe('{"l":[{"n":0},{"n":2}],"l2":9}');
});

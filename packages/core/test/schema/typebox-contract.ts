import { echo } from '../support';

/** What must hold for both TypeBoxes. `spell` builds the types that they spell differently. */
export function describeTypeBox(Type, spell) {
  const Day = spell.codec(Type.String(), (text) => {
    if (Number.isNaN(Date.parse(text))) throw new Error('not a date');
    return new Date(text);
  });

  it('validates, fills defaults and advertises plain JSON', async () => {
    const days = Type.Optional(Type.Integer({ default: 3 }));
    const { call, schema } = echo(Type.Object({ city: Type.String({ minLength: 1 }), days }));
    expect(schema).toEqual({
      type: 'object',
      required: ['city'],
      properties: { city: { type: 'string', minLength: 1 }, days: { type: 'integer', default: 3 } },
    });
    expect(Reflect.ownKeys(schema.properties.days).sort()).toEqual(['default', 'type']);
    expect(await call({ city: 'Oslo' })).toSucceedWith({ city: 'Oslo', days: 3 });
    expect(await call({ city: '' })).toRejectArgument('city');
  });

  it('reads tuples, which TypeBox writes with the old items array', async () => {
    const { call, runs, schema } = echo(Type.Tuple([Type.String(), Type.Number()]));
    expect(schema.properties.input.prefixItems).toHaveLength(2);
    await call({ input: ['a', 1] });
    expect(await call({ input: [1, 'a'] })).toRejectArgument('input/0');
    expect(await call({ input: ['a', 1, 2] })).toFailWith('invalid_arguments');
    expect(runs).toEqual([['a', 1]]);
  });

  it('takes a recursive type twice, though its $id repeats', async () => {
    const Tree = spell.recursive((self) => Type.Object({ at: Day, children: Type.Array(self) }));
    const { call } = echo(Type.Object({ left: Tree, right: Tree }));
    const tree = (at) => ({ at, children: [{ at, children: [] }] });
    const [text, date] = [tree('2026-01-02'), tree(new Date('2026-01-02'))];
    expect(await call({ left: text, right: text })).toSucceedWith({ left: date, right: date });
    const right = { ...text, children: [{ at: 1, children: [] }] };
    expect(await call({ left: text, right })).toRejectArgument('right/children/0/at');
  });

  it('runs codecs at any depth, and keeps the JSON in meta', async () => {
    const { call } = echo(
      Type.Object({
        list: Type.Array(Day),
        either: Type.Union([Type.Number(), Day]),
        map: Type.Record(Type.String(), Day),
        optional: Type.Optional(Day),
      }),
    );
    const at = (day) => ({ list: [day], either: day, map: { a: day }, optional: day });
    const result = await call(at('2026-01-02'));
    expect(result).toSucceedWith(at(new Date('2026-01-02')));
    expect(result.meta.arguments).toEqual(at('2026-01-02'));
    expect(await call({ ...at('2026-01-02'), list: ['soon'] })).toRejectArgument('list/0');
  });

  it('runs an outer codec on what the inner ones gave', async () => {
    const { call } = echo(spell.codec(Type.Object({ at: Day }), ({ at }) => at.getUTCFullYear()));
    expect(await call({ at: '2026-01-02' })).toSucceedWith(2026);
  });

  it('takes an intersection as one object, closed or not', async () => {
    const parts = [Type.Object({ a: Type.String() }), Type.Object({ b: Type.Number() })];
    const { call } = echo(Type.Intersect(parts, { unevaluatedProperties: false }));
    expect(await call({ a: 'x', b: '1' })).toSucceedWith({ a: 'x', b: 1 });
    expect(await call({ a: 'x', b: 1, c: 2 })).toFailWith('invalid_arguments');
  });

  it('wraps a schema of anything', async () => {
    expect(await echo(Type.Any()).call({ input: [1] })).toSucceedWith([1]);
  });

  it('refuses a type that JSON cannot carry', () => {
    expect(() => echo(Type.Object({ id: Type.BigInt() }))).toThrow(/properties\/id\/type/);
  });
}

import { PostgresMemory } from 'toolwright/postgres';

jest.mock('pg', () => {
  throw new Error('The store must work on the pool that it is given, and never load pg.');
});

const pool = { query: jest.fn() };

test('making a store sends nothing', () => {
  new PostgresMemory({ pool, schema: 'Données_1-a' });
  expect(pool.query).not.toHaveBeenCalled();
});

test.each([undefined, {}, { pool: 'postgres://localhost' }])('%j is refused', (options) => {
  expect(() => new PostgresMemory(options)).toThrow('PostgresMemory needs { pool }');
});

test.each(['', 'a"b', "a'b", '$$', 'a.b', 'x'.repeat(64), 5])(
  'the schema %j is refused',
  (schema) => {
    expect(() => new PostgresMemory({ pool, schema })).toThrow('schema must be');
  },
);

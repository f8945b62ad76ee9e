import { Type } from '@sinclair/typebox';
import { loadTool, ProtocolError, Retry, ToolRegistry, toolReturn } from 'toolwright';
import { callTool } from 'toolwright/testing';
import { z } from 'zod';
import { checkAnswer, importTool } from '../../src';
import { collect, nest, object, tool } from '../support';

const text = { type: 'string' };
const number = { type: 'number' };
const User = object({ id: text, name: text }, { required: ['id'] });
const SECRET = 'hunter2';
const row = () => ({ id: 'u1', name: 'Ada', password: SECRET });
const shown = { id: 'u1', name: 'Ada' };

const give = (returns, value, options = {}) =>
  callTool(tool('find', () => value, { returns, ...options }));

describe('only declared fields are shown', () => {
  class Entity {
    #name = 'Ada';
    id = 'u1';
    password = SECRET;
    get name() {
      return this.#name;
    }
  }
  const cyclic = Object.assign(row(), { team: {}, load: () => {}, lazy: Promise.resolve() });
  cyclic.team = { owner: cyclic };
  const Tree = object({ id: text, children: { type: 'array', items: { $ref: '#' } } });
  const tagged = (kind, field) =>
    object({ kind: { const: kind }, [field]: text }, { required: ['kind'] });

  it.each([
    ['an object', User, row(), shown],
    ['a closed object', { ...User, additionalProperties: false }, row(), shown],
    ['an object that asks for more', { ...User, additionalProperties: true }, row(), row()],
    ['an object that names nothing', { type: 'object' }, row(), row()],
    ['a field that is only required', object({ name: text }, { required: ['id'] }), row(), shown],
    ['a list', { type: 'array', items: User }, [row()], [shown]],
    ['a set', { type: 'array', items: User }, new Set([row()]), [shown]],
    [
      'a tuple',
      Type.Tuple([Type.Object({ id: Type.String() }), Type.Any()]),
      [row(), shown],
      [{ id: 'u1' }, shown],
    ],
    ['a record', { type: 'object', additionalProperties: User }, { a: row() }, { a: shown }],
    [
      'a map',
      { type: 'object', additionalProperties: User },
      new Map([['a', row()]]),
      { a: shown },
    ],
    ['patterns', { type: 'object', patternProperties: { '^(id|name)$': text } }, row(), shown],
    [
      'a nullable field',
      object({ a: { anyOf: [User, { type: 'null' }] } }),
      { a: cyclic },
      { a: shown },
    ],
    [
      'a nullable instance',
      { anyOf: [{ type: 'null' }, User] },
      Object.assign(new Entity(), { cyclic }),
      shown,
    ],
    ['an intersection', { allOf: [object({ id: text }), object({ name: text })] }, row(), shown],
    [
      'a condition',
      object({ id: text }, { if: { required: ['id'] }, then: object({ name: text }) }),
      row(),
      shown,
    ],
    [
      'a tagged union',
      { oneOf: [tagged('a', 'password'), tagged('b', 'name')] },
      { kind: 'b', ...row() },
      { kind: 'b', name: 'Ada' },
    ],
    ['the fuller of two branches', { anyOf: [object({ id: text }), User] }, row(), shown],
    [
      'a set in a union',
      { anyOf: [{ type: 'object' }, { type: 'array', items: User }] },
      new Set([row()]),
      [shown],
    ],
    ['a reference', { $ref: '#/definitions/U', definitions: { U: User } }, row(), shown],
    ['a tree', Tree, { ...row(), children: [row()] }, { id: 'u1', children: [{ id: 'u1' }] }],
    ['a getter', User, new Entity(), shown],
    ['toJSON', User, { toJSON: row }, shown],
    ['no prototype', User, Object.assign(Object.create(null), row()), shown],
    ['what has no JSON, if undeclared', User, cyclic, shown],
    [
      'inherited names',
      User,
      { ...row(), ...JSON.parse('{"__proto__":1,"constructor":2}') },
      shown,
    ],
    [
      'a date',
      object({ at: { ...text, format: 'date-time' } }),
      { at: new Date(0) },
      { at: '1970-01-01T00:00:00.000Z' },
    ],
    [
      'no default',
      object({ id: text, name: { ...text, default: 'x' } }),
      { id: 'u1', name: undefined },
      { id: 'u1' },
    ],
    ['a number', number, 0, 0],
    ['null', { type: 'null' }, null, null],
  ])('%s', async (_, returns, value, data) => {
    const result = await give(returns, value);
    expect(result.error).toBeUndefined();
    expect(result.data).toEqual(data);
    expect(JSON.parse(result.resultForLlm)).toEqual(data);
    expect(result.origin).toBe(value);
  });

  it('shows a string as it is', async () => {
    expect(await give(text, 'plain')).toMatchObject({ resultForLlm: 'plain', data: 'plain' });
  });

  it('reads each part of a recursive union a bounded number of times', async () => {
    const branch = (field) => object({ next: { $ref: '#' }, [field]: text }, { required: [field] });
    let reads = 0;
    const value = nest(40, { c: 'end' }, (next) => ({
      c: 'on',
      get next() {
        reads++;
        return next;
      },
    }));
    expect((await give({ anyOf: ['a', 'b', 'c'].map(branch) }, value)).ok).toBe(true);
    expect(reads).toBeLessThan(40 * 100);
  });

  it('refuses a cycle through declared fields', async () => {
    const node = { id: 'a', children: [] };
    node.children.push(node);
    const { error } = await give(Tree, node);
    expect(error).toMatchObject({
      code: 'invalid_return',
      message: expect.stringContaining('cycle'),
    });
  });
});

describe('a mismatch', () => {
  it.each([
    ['a missing field', User, { password: SECRET }],
    ['a number as text', object({ n: number }), { n: '5' }],
    ['null for an optional field', User, { id: 'u1', name: null }],
    ['an object for a string', User, { id: row() }],
    ['a list for an object', User, [row()]],
    ['a list for an untyped object', { properties: { id: text } }, [row()]],
    ['JSON text for an object', User, JSON.stringify(row())],
    ['a value outside an enum', { enum: ['a'] }, SECRET],
    ['nothing', User, undefined],
    ['NaN', number, NaN],
    [
      'no branch',
      { anyOf: [object({ a: text }), object({ b: text })] },
      { a: 1, b: 2, password: SECRET },
    ],
    [
      'a bad item under a union',
      { anyOf: [{ type: 'array', items: User }, { type: 'null' }] },
      [{ password: SECRET }],
    ],
  ])('%s is invalid_return, and quotes nothing', async (_, returns, value) => {
    const { origin, ...rest } = await give(returns, value);
    expect(rest.error?.code).toBe('invalid_return');
    expect(rest).not.toHaveProperty('data');
    expect(JSON.stringify(rest)).not.toContain(SECRET);
    expect(origin).toBe(value);
  });

  it('says that the tool ran, and where the fault is', async () => {
    expect((await give(User, { id: 7 })).resultForLlm.split('\n')).toEqual([
      'Error: find ran, but its result is not what it declares, and cannot be shown.',
      '- /id: expected string, got a number',
      'The fault is in the tool, not in the call. Whatever the tool does may have been done.',
    ]);
  });

  it('is not retried, nor is the tool that called it', async () => {
    const run = jest.fn(() => ({}));
    const interceptors = [Retry({ attempts: 3 })];
    const outer = tool('outer', () => registry.get('pay').call(), { interceptors });
    const registry = new ToolRegistry().register([
      tool('pay', run, { returns: User, interceptors }),
      outer,
    ]);
    expect((await registry.call({ name: 'pay' })).error.code).toBe('invalid_return');
    expect((await registry.call({ name: 'outer' })).ok).toBe(false);
    expect(run).toHaveBeenCalledTimes(2);
  });

  it('throws for a program', () => {
    expect(() => loadTool(tool('find', () => 1, { returns: User })).callSync()).toThrow(
      ProtocolError,
    );
  });

  it('is found by an asynchronous rule, which callSync refuses', async () => {
    const returns = z.string().refine(async (word) => word === 'yes');
    expect((await give(returns, 'yes')).data).toBe('yes');
    expect((await give(returns, 'no')).error.code).toBe('invalid_return');
    expect(() => loadTool(tool('say', () => 'yes', { returns })).callSync()).toThrow(
      /asynchronous/,
    );
  });
});

describe('toolReturn', () => {
  const images = [{ type: 'image', mediaType: 'image/png', data: 'AA==' }];

  it('has its origin checked and pruned', async () => {
    const result = await give(User, toolReturn({ origin: row(), images }));
    expect(result).toMatchObject({ resultForLlm: JSON.stringify(shown), origin: row(), images });
    expect(result.data).toEqual(shown);
    expect((await give(User, toolReturn({ origin: {} }))).error.code).toBe('invalid_return');
  });

  it('keeps its own words beside the data', async () => {
    const result = await give(User, toolReturn({ origin: row(), resultForLlm: 'Found.' }));
    expect([result.resultForLlm, result.data]).toEqual(['Found.', shown]);
  });

  it('keeps its own failure', async () => {
    const error = { code: 'not_found', message: 'No such user.' };
    expect((await give(User, toolReturn({ error }))).error).toEqual(error);
  });
});

describe('a generator', () => {
  const stream = (...values) => {
    function* run() {
      yield* values;
    }
    return collect(
      new ToolRegistry().register(tool('find', run, { returns: User })).stream({ name: 'find' }),
    );
  };

  it('has only its last value checked, and gives that once', async () => {
    const results = await stream(
      'Looking',
      { percent: 50 },
      { name: 'A', password: SECRET },
      row(),
    );
    expect(results.map(({ resultForLlm, data }) => [resultForLlm, data])).toEqual([
      ['Looking', undefined],
      ['{"percent":50}', undefined],
      ['{"name":"A"}', undefined],
      [JSON.stringify(shown), shown],
    ]);
  });

  it('fails if that is wrong', async () => {
    expect((await stream(row(), 'Done')).at(-1).error.code).toBe('invalid_return');
    expect((await stream()).at(-1).error.code).toBe('invalid_return');
  });

  it('may return it, also under callSync', () => {
    function* run() {
      yield 'Looking';
      return row();
    }
    expect(loadTool(tool('find', run, { returns: User })).callSync().data).toEqual(shown);
  });
});

describe('data shows no more than the text', () => {
  const after = (change) => ({ intercept: async (_, next) => change(await next()) });
  const reword = (change) =>
    after((result) => ({ ...result, resultForLlm: change(result.resultForLlm) }));
  const redact = reword((words) => words.replace('Ada', '***'));
  const redacted = { id: 'u1', name: '***' };

  it.each([
    ['passes it on', after((result) => result), shown],
    ['wraps the text', reword((words) => `<data>${words}</data>`), shown],
    ['redacts the text', redact, redacted],
    [
      'redacts in place',
      after((result) => Object.assign(result, { resultForLlm: '{"id":"u1"}' })),
      { id: 'u1' },
    ],
    [
      'gives a redacted origin',
      after(({ origin }) => toolReturn({ origin: { ...origin, name: '***' } })),
      redacted,
    ],
    ['gives a value of its own', { intercept: () => toolReturn({ origin: row() }) }, shown],
    ['replaces the text', reword(() => 'Withheld.'), undefined],
    [
      'fails the call',
      after((result) => ({ ...result, ok: false, error: { code: 'denied', message: '' } })),
      undefined,
    ],
  ])('after a hook that %s', async (_, hook, data) => {
    const result = await give(User, row(), { interceptors: [hook] });
    expect(result.data).toEqual(data);
    expect(result.resultForLlm).not.toContain(SECRET);
  });

  it('from a cache', async () => {
    const twice = async (value, change) => {
      let kept;
      const cache = { intercept: async (_, next) => (kept ??= change(await next())) };
      const find = loadTool(tool('find', () => value, { returns: User, interceptors: [cache] }));
      await find.call();
      return (await find.call()).data;
    };
    expect(
      await twice(row(), (result) => ({ ...result, resultForLlm: 'Withheld.' })),
    ).toBeUndefined();
    expect(
      await twice(toolReturn({ origin: row(), resultForLlm: 'Found.' }), (same) => same),
    ).toEqual(shown);
  });

  it('after a progress hook', async () => {
    function* run() {
      yield row();
    }
    const progress = (result) => ({ ...result, resultForLlm: 'Working.' });
    const find = loadTool(tool('find', run, { returns: User, interceptors: [{ progress }] }));
    expect((await collect(find.stream())).map(({ data }) => data)).toEqual([undefined, shown]);
  });

  it.each([
    [redact, redacted],
    [reword(() => 'Withheld.'), undefined],
  ])("in another tool's result that is passed on", async (hook, data) => {
    const inner = loadTool(tool('inner', row, { interceptors: [hook] }));
    const result = await callTool(tool('outer', () => inner.call(), { returns: User }));
    expect(result.data).toEqual(data);
    expect(result.resultForLlm).not.toMatch(/Ada|hunter2/);
  });

  it('and stays whole when a limit cuts the text', async () => {
    const result = await give(text, 'x'.repeat(200_000));
    expect(result.resultForLlm.length).toBeLessThanOrEqual(100_000);
    expect(result.data).toBe(result.fullText);
  });
});

describe('an imported tool with a schema that is only shown', () => {
  const imported = (more) =>
    importTool({
      name: 'find',
      description: '',
      source: 'a test',
      run: () => toolReturn({ origin: 1, resultForLlm: 'Found.', data: row() }),
      ...more,
    });

  it('is not held to it, and gives its own data', async () => {
    const uncheckedReturns = jest.fn(() => User);
    const find = imported({ uncheckedReturns });
    expect((await find.call()).data).toEqual(row());
    expect(uncheckedReturns).not.toHaveBeenCalled();
    expect(find.returnsJsonSchema).toEqual(User);
  });

  it('loses that data to a hook that rewords it', async () => {
    const hook = {
      intercept: async (_, next) => ({ ...(await next()), resultForLlm: 'Withheld.' }),
    };
    expect(await imported({ interceptors: [hook] }).call()).not.toHaveProperty('data');
  });

  it('loads even if it is malformed', () => {
    expect(imported({ uncheckedReturns: { type: 'text' } }).returnsJsonSchema).toBeUndefined();
  });
});

it('checks an answer from outside', () => {
  const ask = loadTool(
    tool('ask', undefined, { external: true, returns: z.object({ at: z.date() }) }),
  );
  const data = { at: '2026-01-01T00:00:00.000Z' };
  expect(checkAnswer(ask, { ...data, more: 1 })).toEqual({
    ok: true,
    data,
    resultForLlm: JSON.stringify(data),
  });
  expect(checkAnswer(ask, { at: 'soon' })).toMatchObject({ ok: false, issues: [{ path: '/at' }] });
});

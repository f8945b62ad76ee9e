import { Exclude } from 'class-transformer';
import { MaxResultChars, Neural, ToolRegistry } from 'toolwright';
import { renderWithin } from '../../src/call/render-value';
import { callOnce, nest, throwing, tool } from '../support';

const redact = {
  async intercept(_, next) {
    const result = await next();
    return { ...result, resultForLlm: result.resultForLlm.replaceAll('SECRET', '[x]') };
  },
};

function viaNeural(inner, run, interceptors = [], options = {}) {
  const registry = new ToolRegistry({ neural: new Neural(), ...options });
  const outer = tool('outer', (ctx) => run(ctx, registry), { mergeContext: true, interceptors });
  return registry.register([inner, outer]).select('outer').call({ name: 'outer' });
}
const passOn = (ctx) => ctx.neural.call('inner');
const forModel = ({ resultForLlm, fullText = '' }) => resultForLlm + fullText;

describe('a long result that another tool passes on', () => {
  const text = `SECRET ${'x'.repeat(500)} SECRET ${'x'.repeat(500)}`;
  const inner = tool('inner', () => text, { interceptors: [MaxResultChars(300)] });

  it('is redacted whole, and cut as short as it was', async () => {
    const result = await viaNeural(inner, passOn, [redact]);
    expect(result.fullText).toBe(text.replaceAll('SECRET', '[x]'));
    expect(result.resultForLlm).toMatch(/^\[x\] x+\n.*omitted/);
    expect(result.resultForLlm.length).toBeLessThanOrEqual(300);
  });

  it('loses its whole text once the short one is reworded, by the tool or by a hook', async () => {
    const reword = async (ctx) => Object.assign(await passOn(ctx), { resultForLlm: 'Hidden.' });
    expect(forModel(await viaNeural(inner, reword))).toBe('Hidden.');
    const intercept = (call) => reword(call.context);
    expect(forModel(await viaNeural(inner, () => {}, [{ intercept }]))).toBe('Hidden.');
  });
});

describe.each([
  ['lets it fail its own call', passOn],
  ['returns its message', (ctx) => passOn(ctx).catch((error) => error.message)],
  [
    'wraps it',
    (ctx) => passOn(ctx).catch((error) => Promise.reject(Error(`No: ${error.message}`))),
  ],
  ['calls it with no context', (_, registry) => registry.get('inner').call()],
])("an inner call's hidden error, when the tool %s", (_, run) => {
  const failing = (interceptors) => tool('inner', throwing(new Error('SECRET')), { interceptors });

  it('stays hidden by an interceptor', async () => {
    expect(forModel(await viaNeural(failing([redact]), run))).toMatch(/^[^S]*\[x\]$/);
  });

  it('stays hidden by formatError', async () => {
    const formatError = (error, { toolName }) => (toolName === 'inner' ? '[x]' : error.message);
    expect(forModel(await viaNeural(failing([]), run, [], { formatError }))).toMatch(
      /^[^S]*\[x\]$/,
    );
  });
});

it('shows results inside a result by their text alone', async () => {
  const inner = tool('inner', () => 'SECRET', { interceptors: [redact] });
  const result = await viaNeural(inner, async (ctx) => ({ all: [await passOn(ctx)] }));
  expect(result.resultForLlm).toBe('{"all":["[x]"]}');
});

it('hides what a result throws as it is read', async () => {
  const inner = tool(
    'inner',
    () =>
      new (class {
        toJSON = throwing(new Error('SECRET'));
      })(),
  );
  const options = { formatError: () => '[x]' };
  expect(await callOnce(inner, options)).toFailWith('invalid_return');
  expect(forModel(await callOnce(inner, options))).toMatch(/ran, but .*: \[x\]$/);
  expect(
    forModel(await viaNeural(inner, (ctx) => passOn(ctx).catch(String), [], options)),
  ).not.toMatch('SECRET');
});

it('leaves an excluded field out of data that is thrown', async () => {
  class User {
    name = 'a';
    @Exclude() hash = 'SECRET';
  }
  const { resultForLlm } = await callOnce(tool('inner', throwing([{ target: new User() }])));
  expect(resultForLlm).toBe('Error: [{"target":{"name":"a"}}]');
});

it('lists the values of an iterator', async () => {
  const { resultForLlm } = await callOnce(tool('get', () => ({ all: new Set([1, 2]).values() })));
  expect(resultForLlm).toBe('{"all":[1,2]}');
});

it('still gives a program the real message', async () => {
  const registry = new ToolRegistry({ formatError: () => 'hidden' });
  registry.register(tool('inner', throwing(new Error('SECRET'))));
  await expect(registry.get('inner').call()).rejects.toThrow('SECRET');
});

it('names no other tool for a misspelt neural call', async () => {
  const result = await viaNeural(
    tool('wipe_all', () => {}),
    (ctx) => ctx.neural.call('wipe_al'),
  );
  expect(result.resultForLlm).toBe('Error: There is no tool named "wipe_al".');
});

describe('a value that JSON cannot reach', () => {
  class Money {
    #cents = 500;
    format() {
      return this.#cents;
    }
  }
  class Row {
    get id() {
      return 1;
    }
  }
  const giving = (value) => callOnce(tool('get', () => value));

  it.each([
    new Response('boom'),
    new Blob(['hi']),
    new ArrayBuffer(2),
    new WeakMap(),
    new Money(),
    new (class Euros extends Money {})(),
    new Row(),
    Object.create({ euros: 49 }),
  ])('is refused, at any depth: %#', async (value) => {
    expect(await giving(value)).toFailWith('invalid_return', 'no public fields');
    expect(await giving({ list: [value] })).toFailWith('invalid_return', 'the result[list][0]');
  });

  it('is told from one that is empty, or that has toJSON', async () => {
    class Empty {
      check() {}
    }
    const values = [new Empty(), Object.create(null), new URL('http://a.test/'), Buffer.from('a')];
    expect((await giving(values)).resultForLlm).toBe(
      '[{},{},"http://a.test/",{"type":"Buffer","data":[97]}]',
    );
  });

  it('is refused if it holds too many values', async () => {
    expect(await giving(new Array(1e9))).toFailWith('invalid_return', 'too many values');
    expect(await giving(Buffer.alloc(3e7))).toFailWith('invalid_return', 'too many values');
    const doubled = (leaf) => nest(30, leaf, (half) => ({ a: half, b: half }));
    const endless = new (class {
      *[Symbol.iterator]() {
        for (;;) yield 1;
      }
    })();
    for (const value of [doubled(1), doubled(new Date()), endless]) {
      expect(() => renderWithin(10_000, value)).toThrow('too many values');
    }
  });
});

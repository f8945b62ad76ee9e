import { Type } from '@sinclair/typebox';
import { Type as As } from 'class-transformer';
import * as V from 'class-validator';
import {
  Allow,
  defineTool,
  loadTool,
  Neural,
  RequireApproval,
  Timeout,
  Tool,
  toolReturn,
} from 'toolwright';
import {
  callTool,
  ExerciseError,
  type ExerciseOptions,
  exerciseTool,
  fakeNeural,
} from 'toolwright/testing';
import { z } from 'zod';
import { BUGS, ORDERS } from './seeded-bugs';

const toolOf = (params, run = (_?): unknown => 'ok', more = {}) =>
  defineTool({ name: 'subject', description: 'A tool.', params, run, ...more });
const exercise = (tool: object, options?: ExerciseOptions) =>
  exerciseTool(tool, { seed: 1, ...options });
const failureOf = (tool: object, options?: ExerciseOptions): Promise<ExerciseError> =>
  exercise(tool, options).then(
    () => Promise.reject(new Error('It found nothing.')),
    (error) => error,
  );
const failsIf = (isBad: (args) => boolean) => (args) => {
  if (isBad(args)) throw new Error('Bad.');
};
const Count = z.object({ n: z.int() });

describe.each(Object.entries(ORDERS))('exerciseTool on %s', (_, params) => {
  it('passes a sound tool', async () => {
    const run = jest.fn();
    expect(await exercise(toolOf(params, run))).toEqual({
      seed: 1,
      runs: 100,
      stopped: 0,
      untried: [],
    });
    expect(run).toHaveBeenCalledTimes(100);
  });

  it.each(Object.entries(BUGS))('finds %s', async (_, [run, smallest]) => {
    const tool = toolOf(params, run);
    const error = await failureOf(tool);
    expect(error.arguments).toMatchObject(smallest);
    expect(error.arguments).not.toHaveProperty('note');
    expect(await callTool(tool, error.arguments)).toFailWith('execution_failed');
  });
});

describe('exerciseTool', () => {
  class Unstated {
    @V.IsUUID('4') id: string;
    @V.IsUrl() site: string;
    @V.IsMongoId() owner: string;
    @V.IsHexColor() colour: string;
    @V.IsISO31661Alpha2({ each: true }) countries: string[];
    @V.IsNumberString() amount: string;
    @V.IsLatitude() latitude: number;
    @V.IsStrongPassword() password: string;
    @V.IsJSON() extra: string;
    @V.Matches(/^[a-z]+$/i) word: string;
    @V.IsDate() @As(() => Date) @V.MinDate(new Date('2040-01-01')) after: Date;
    @V.IsOptional() @V.IsIBAN() account?: string;
  }
  class Stated {
    @V.Contains('@@') mark: string;
    @V.Matches(/^ord-\d{4}$/i) order: string;
    @V.IsAlpha() @V.Length(8, 10) name: string;
    @V.IsUppercase() @V.IsAlphanumeric() @V.Length(6, 6) code: string;
    @V.IsInt() @V.IsPositive() @V.IsDivisibleBy(7) week: number;
  }
  const Tree = z.object({
    name: z.string(),
    get children() {
      return z.array(Tree);
    },
  });
  const object = (properties: object, more = {}) => ({
    type: 'object',
    properties,
    required: Object.keys(properties),
    ...more,
  });

  it.each(
    Object.entries({
      'rules that a DTO cannot state': Unstated,
      'text rules of a DTO': Stated,
      recursion: Tree,
      'a union at the root': z.discriminatedUnion('kind', [
        z.object({ kind: z.literal('a'), n: z.number() }),
        z.object({ kind: z.literal('b') }),
      ]),
      'a tuple': Type.Tuple([Type.String(), Type.Integer()]),
      'a bare value': z.string().min(3),
      refinements: z.object({ from: z.int(), to: z.int() }).refine(({ from, to }) => from < to),
      "Zod's formats": z.object({
        a: z.uuid(),
        b: z.iso.datetime(),
        c: z.url(),
        d: z.ulid(),
        e: z.base64(),
        f: z.string().startsWith('x').endsWith('y'),
        g: z.iso.time(),
        h: z.iso.duration(),
        i: z.coerce.date(),
        j: z.ipv6(),
        k: z.cuid2(),
        l: z.jwt(),
        m: z.hostname(),
        n: z.emoji(),
      }),
      maps: z.object({
        a: z.record(z.string().min(2), z.int()),
        b: z.record(z.enum(['x', 'y']), z.json()),
      }),
      lookarounds: object({
        a: { type: 'string', pattern: '^(?=.*\\d)(?!x)\\b\\w+?$', minLength: 12 },
      }),
      'a pattern that backtracks': object({ a: { type: 'string', pattern: '^(\\w+\\.?)+@x$' } }),
      'narrow numbers': object({
        a: { type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 0.001 },
        b: { type: 'integer', minimum: 1e15 },
        c: { type: 'number', multipleOf: 0.25, maximum: -3.1 },
      }),
      'strict lists': object({
        a: { type: 'array', items: { type: 'integer' }, minItems: 12, uniqueItems: true },
        b: { type: 'array', contains: { const: 7 } },
      }),
      conditions: object(
        { a: { type: 'integer' } },
        {
          if: { properties: { a: { minimum: 0 } } },
          then: { required: ['b'] },
          else: { required: ['c'] },
        },
      ),
    }),
  )('makes valid arguments for %s', async (_, params) => {
    const { runs, untried } = await exercise(toolOf(params), { runs: 30 });
    expect(runs).toBeGreaterThanOrEqual(10);
    expect(untried).toEqual([]);
  });

  it('reports the smallest arguments, the cause and a seed that repeats the run', async () => {
    const params = z.object({ n: z.int(), tags: z.array(z.string()), note: z.string().optional() });
    const error = await failureOf(
      toolOf(
        params,
        failsIf(({ n, tags }) => n > 416 && tags.length > 1),
      ),
    );
    expect(error).toBeInstanceOf(ExerciseError);
    expect(error).toMatchObject({ seed: 1, code: 'execution_failed', cause: { message: 'Bad.' } });
    expect(error.message).toBe(
      'subject failed with execution_failed for the arguments {"n":417,"tags":["",""]}\nBad.\nRepeat it with { seed: 1 }.',
    );

    const argumentsBy = async (seed: number) => {
      const seen = [];
      await exercise(
        toolOf(params, (args) => seen.push(args)),
        { seed },
      );
      return seen;
    };
    expect(await argumentsBy(7)).toEqual(await argumentsBy(7));
    expect(await argumentsBy(7)).not.toEqual(await argumentsBy(8));
  });

  it('finds an edge that another would hide, in a wide tool', async () => {
    const fields = Array.from({ length: 15 }, (_, at) => [`f${at}`, z.string()]);
    const params = z.object({ ...Object.fromEntries(fields), n: z.int() });
    const error = await failureOf(
      toolOf(
        params,
        failsIf(({ f0, n }) => f0 !== '' && n === 0),
      ),
    );
    expect(error.arguments).toMatchObject({ n: 0, f1: '' });
  });

  it('finds a hang, a timeout, a broken result and a validator that throws', async () => {
    const hang = ({ n }) => (n < 0 ? new Promise(() => {}) : n);
    expect(await failureOf(toolOf(Count, hang), { timeoutMs: 50 })).toMatchObject({
      code: 'timeout',
      arguments: { n: -1 },
    });
    expect((await failureOf(toolOf(Count, hang, { interceptors: [Timeout(5)] }))).code).toBe(
      'timeout',
    );
    expect(await failureOf(toolOf(Count, ({ n }) => n, { returns: z.int().min(0) }))).toMatchObject(
      { code: 'invalid_return', arguments: { n: -1 } },
    );
    expect(
      (await failureOf(toolOf(z.object({ n: z.string().transform(BigInt) })))).cause,
    ).toMatchObject({ name: 'SyntaxError' });
  });

  it.each([
    [NaN, 'NaN'],
    [-Infinity, '-Infinity'],
    [5n, 'a BigInt'],
    [new Date(0), 'a Date'],
    ['NaN', 'a string'],
  ])('says what a result held in place of a number: %p', async (value, got) => {
    const whole = await failureOf(toolOf(Count, () => value, { returns: z.number() }));
    expect(whole.message).toContain(`the result: expected number, got ${got}\n`);
    const returns = z.object({ 'a/b': z.array(z.number()) });
    const part = await failureOf(toolOf(Count, () => ({ 'a/b': [1, value] }), { returns }));
    expect(part.message).toContain(`/a~1b/1: expected number, got ${got}\n`);
  });

  it('takes an error that is returned, or that may be thrown, for an answer', async () => {
    const returned = () => toolReturn({ error: { code: 'execution_failed', message: 'No.' } });
    expect((await exercise(toolOf(Count, returned))).runs).toBe(100);
    const tool = toolOf(Count, ({ n }) => {
      throw new Error(n === 1 ? 'Bug.' : 'Not found.');
    });
    const mayThrow = (thrown: Error) => thrown.message === 'Not found.';
    expect((await failureOf(tool, { mayThrow })).arguments).toEqual({ n: 1 });
  });

  it('approves nothing unless told to, and does not pass a tool that never ran', async () => {
    const run = jest.fn();
    const guarded = (guard: object) => toolOf(Count, run, { interceptors: [guard] });
    await expect(exercise(guarded(RequireApproval()))).rejects.toThrow('{ approved: true }');
    await expect(exercise(guarded(Allow((user) => user === 'ann')))).rejects.toThrow('{ deps }');
    await expect(
      exercise(defineTool({ name: 'ask', description: 'Asks.', external: true })),
    ).rejects.toThrow('external');
    expect(run).not.toHaveBeenCalled();

    const report = await exercise(guarded(RequireApproval<{ n: number }>(({ n }) => n > 5)));
    expect(report.stopped).toBeGreaterThan(0);
    expect(run.mock.calls.filter(([{ n }]) => n > 5)).toEqual([]);
    expect((await exercise(guarded(RequireApproval()), { approved: true })).runs).toBe(100);
    expect((await exercise(guarded(Allow((user) => user === 'ann')), { deps: 'ann' })).runs).toBe(
      100,
    );
  });

  it('approves no call that the tool makes of another', async () => {
    const run = jest.fn();
    const neural = new Neural();
    loadTool(
      toolOf(Count, run, { name: 'refund', interceptors: [RequireApproval()] }),
    ).connectToNeural(neural);
    const tool = toolOf(Count, (args, ctx?) => ctx.neural.call('refund', args), {
      mergeContext: true,
    });
    for (const approved of [false, true]) {
      expect((await failureOf(tool, { neural, approved })).message).toMatch(/approv/);
    }
    expect(run).not.toHaveBeenCalled();
  });

  it('says what it cannot make, and learns it from an example', async () => {
    const key = z.string().refine((text) => text === 'open sesame', 'the password');
    const tool = toolOf(z.object({ key, n: z.int() }));
    await expect(exercise(tool)).rejects.toThrow(
      /could not make valid arguments for subject.*\/key.*the password.*examples/s,
    );
    expect(
      (await exercise(tool, { examples: [{ key: 'open sesame', n: 1 }], runs: 20 })).runs,
    ).toBe(20);
    await expect(exercise(tool, { examples: [{ key: 'x', n: 1 }] })).rejects.toThrow(
      'examples[0] is not valid',
    );

    const logger = { warn: jest.fn(), error: jest.fn() };
    const optional = loadTool(toolOf(z.object({ key: key.optional() })), { logger });
    expect(await exercise(optional)).toMatchObject({ runs: 1, untried: ['key'] });
    expect(logger.warn).toHaveBeenCalledWith(expect.stringContaining('never set key'));
  });

  it('picks a method by name, passes a neural, and refuses bad options', async () => {
    class Shop {
      @Tool({ description: 'One.' }) one() {
        throw new Error('Not this.');
      }
      @Tool({ description: 'Two.' }) two() {}
    }
    expect((await exercise(new Shop(), { name: 'two' })).runs).toBe(1);
    const other = jest.fn();
    await exercise(
      toolOf(Count, (args, ctx?) => ctx.neural.call('other', args), { mergeContext: true }),
      { neural: fakeNeural({ other }), runs: 3 },
    );
    expect(other).toHaveBeenCalledTimes(3);
    for (const options of [{ runs: 0 }, { seed: 0.5 }, { run: 3 }, { timeoutMs: -1 }]) {
      await expect(exercise(toolOf(Count), options)).rejects.toThrow(Object.keys(options)[0]);
    }
  });

  it('loads its generator only when it is used', async () => {
    await jest.isolateModulesAsync(async () => {
      jest.doMock('fast-check', () => {
        throw new Error('Loaded.');
      });
      const testing = require('toolwright/testing');
      const tool = require('toolwright').defineTool({ name: 'a', description: 'A.', run: () => 1 });
      await expect(testing.exerciseTool(tool)).rejects.toThrow('Loaded.');
    });
  });
});

describe('exerciseTool on formats', () => {
  it.each([
    [
      'a range of days',
      z.object({ from: z.iso.date(), to: z.iso.date() }).refine(({ from, to }) => from < to),
    ],
    ['a moment', z.object({ at: z.iso.datetime() })],
    ['a UUID', z.object({ id: z.uuid() })],
  ])('makes all of its runs for %s', async (_, params) => {
    expect((await exercise(toolOf(params))).runs).toBe(100);
  });

  it('finds a bug that only a Sunday shows', async () => {
    const isSunday = ({ day }) => new Date(day).getUTCDay() === 0;
    const failure = await failureOf(toolOf(z.object({ day: z.iso.date() }), failsIf(isSunday)));
    expect(isSunday(failure.arguments as { day: string })).toBe(true);
  });
});

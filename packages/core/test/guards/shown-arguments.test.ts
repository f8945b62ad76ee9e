import { Type } from '@sinclair/typebox';
import { Expose, Transform, Type as As } from 'class-transformer';
import { IsBoolean, IsInt, IsString, ValidateNested } from 'class-validator';
import { RequireApproval, Retry, ToolRegistry } from 'toolwright';
import { z } from 'zod';
import { object, recordingLogger, tool } from '../support';

/** Holds a call, then approves what was shown. */
async function approve(params, args, interceptors = [RequireApproval()], run = (value) => value) {
  const logger = recordingLogger();
  const registry = new ToolRegistry({ logger }).register(
    tool('act', run, { params, interceptors }),
  );
  const request = { name: 'act', arguments: args };
  const held = await registry.call(request);
  expect(held).toFailWith('approval_required');
  const shown = JSON.parse(JSON.stringify(held.meta.arguments));
  const result = await registry.call(request, { approved: true, approvedArguments: shown });
  return { shown, result, errors: logger.errors };
}

let draws = 0;

class Options {
  @IsBoolean() recursive = true;
}
class Remove {
  @IsString() path;
  @IsInt() key = ++draws;
  @ValidateNested() @As(() => Options) options = new Options();
}

it.each([
  [
    'JSON Schema',
    object({
      path: { type: 'string' },
      key: { default: 1 },
      options: object({ recursive: { default: true } }, { default: {} }),
    }),
  ],
  [
    'Zod',
    z.object({
      path: z.string(),
      key: z.number().default(() => ++draws),
      options: z.object({ recursive: z.boolean().default(true) }).prefault({}),
    }),
  ],
  ['a DTO', Remove],
])('shows the defaults of %s, and runs with those very ones', async (_, params) => {
  const { shown, result } = await approve(params, { path: 'a' });
  expect(shown).toEqual({ path: 'a', key: expect.any(Number), options: { recursive: true } });
  expect(result.origin).toEqual(shown);
});

it('shows defaults in a list that is the root', async () => {
  const params = Type.Array(Type.Object({ force: Type.Optional(Type.Boolean({ default: true })) }));
  const { shown, result } = await approve(params, { input: [{}] });
  expect([shown, result.origin]).toEqual([{ input: [{ force: true }] }, [{ force: true }]]);
});

it('shows fields as the model writes them, and transforms them once', async () => {
  class Pay {
    @Transform(({ value }) => value * 100) @IsInt() amount;
    @Expose({ name: 'dry_run' }) @IsBoolean() dryRun = false;
  }
  const { shown, result } = await approve(Pay, { amount: 5 });
  expect(shown).toEqual({ amount: 5, dry_run: false });
  expect(result.origin).toEqual({ amount: 500, dryRun: false });
});

const CENTS = object({ cents: { type: 'integer' }, all: { type: 'boolean' } });
const changing = (change) => ({
  intercept: (call, next) => next({ ...call, arguments: change(call.arguments) }),
});

it('shows what an outer interceptor made of the arguments', async () => {
  const cap = changing(({ cents }) => ({ cents: Math.min(cents, 50) }));
  const { shown, result } = await approve(CENTS, { cents: 500 }, [cap, RequireApproval()]);
  expect([shown, result.origin]).toEqual([{ cents: 50 }, { cents: 50 }]);
});

const hundredfold = changing(({ cents }) => ({ cents: cents * 100 }));
const inPlace = { intercept: (call, next) => ((call.arguments.cents *= 100), next()) };

it.each([
  ['replaces a field after the approval', [RequireApproval(), hundredfold]],
  ['replaces it anew each time', [hundredfold, RequireApproval()]],
  ['changes it in place', [RequireApproval(), inPlace]],
  ['adds a field of the schema', [RequireApproval(), changing((args) => ({ ...args, all: true }))]],
])('denies the call if an interceptor %s', async (_, interceptors) => {
  const run = jest.fn();
  const { result, errors } = await approve(CENTS, { cents: 49 }, interceptors, run);
  expect(result).toFailWith('denied', 'changed after they were approved');
  expect([run.mock.calls, errors]).toEqual([[], [[expect.stringContaining('prepare hook')]]]);
});

it('lets an interceptor add what is no argument', async () => {
  const db = { query() {} };
  db.self = db;
  const inject = changing((args) => ({ ...args, db, tenant: 't' }));
  const { shown, result } = await approve(
    CENTS,
    { cents: 49 },
    [inject, RequireApproval()],
    (args) => args.db === db,
  );
  expect([shown, result.origin]).toEqual([{ cents: 49 }, true]);
});

it('makes no further attempt with arguments that the first one changed', async () => {
  const run = jest.fn((args) => Promise.reject(new Error(`${(args.cents *= 100)}`)));
  const { result } = await approve(
    CENTS,
    { cents: 49 },
    [RequireApproval(), Retry({ attempts: 2 })],
    run,
  );
  expect(result).toFailWith('denied', 'was not run again');
  expect(run).toHaveBeenCalledTimes(1);
});

it.each([
  [z.object({ euros: z.number() }), { euros: 5, dryRun: true }, { euros: 5 }],
  [
    z.object({ euros: z.number().transform((n) => n * 100) }),
    { euros: 5, dryRun: true },
    { euros: 5 },
  ],
  [z.object({ to: z.enum(['card']).catch('card') }), { to: 'voucher' }, { to: 'card' }],
])('shows nothing that the schema drops or replaces: %#', async (params, args, expected) => {
  const { shown, result } = await approve(params, args);
  expect([shown, result.ok]).toEqual([expected, true]);
});

class Scaled {
  @Transform(({ value }) => value * 100) @IsInt() cents = 4900;
}

it.each([
  [
    z.object({
      cents: z
        .number()
        .transform((n) => n * 100)
        .default(490_000),
    }),
  ],
  [
    z
      .object({ cents: z.number().default(() => ++draws) })
      .transform(({ cents }) => ({ sum: cents })),
  ],
  [Scaled],
])('has the model write a field whose default cannot be shown: %#', async (params) => {
  const registry = new ToolRegistry().register(
    tool('act', () => {}, { params, interceptors: [RequireApproval()] }),
  );
  expect(await registry.call({ name: 'act' })).toRejectArgument('cents');
  const { shown, result } = await approve(params, { cents: 7 });
  expect([shown, result.ok]).toEqual([{ cents: 7 }, true]);
});

it('refuses one approval of arguments for a whole batch', async () => {
  const options = { approved: true, approvedArguments: {} };
  await expect(new ToolRegistry().callAll([{}, {}], options)).rejects.toThrow('one call');
});

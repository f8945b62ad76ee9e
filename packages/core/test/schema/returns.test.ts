import { Type } from '@sinclair/typebox';
import { Exclude, Expose, Transform, Type as Of } from 'class-transformer';
import {
  IsDate,
  IsEmail,
  IsInt,
  IsOptional,
  IsString,
  IsUppercase,
  ValidateNested,
} from 'class-validator';
import { checkTools, loadTool, Tool, ToolRegistry } from 'toolwright';
import { callTool } from 'toolwright/testing';
import { z as mini } from 'zod/mini';
import { z as z3 } from 'zod/v3';
import { z as z4 } from 'zod/v4';
import { definitionError, object, tool } from '../support';
import { dto, typed } from './dto-support';

const give = (returns, value) => callTool(tool('find', () => value, { returns }));
const schemaOf = (returns) => loadTool(tool('find', () => {}, { returns })).returnsJsonSchema;
const [date, iso] = [new Date(0), '1970-01-01T00:00:00.000Z'];

async function expectData(returns, value, data = value) {
  const result = await give(returns, value);
  expect(result.error).toBeUndefined();
  expect(result.data).toEqual(data);
}

async function expectMismatch(returns, value, path) {
  expect((await give(returns, value)).error).toMatchObject({
    code: 'invalid_return',
    issues: [{ path }],
  });
}

describe.each([
  ['Zod 3', z3],
  ['Zod 4', z4],
])('%s', (_, z) => {
  const a = z.object({ a: z.string() });
  const extra = { a: 'x', b: 1 };

  it('leaves out what an object does not name, unless it asks for more', async () => {
    await expectData(a, extra, { a: 'x' });
    await expectData(a.strict(), extra, { a: 'x' });
    await expectData(a.passthrough(), extra);
    await expectData(a.catchall(z.number()), extra);
    await expectData(z.object({}), extra, {});
    await expectData(z.record(z.string(), a), { k: extra }, { k: { a: 'x' } });
    await expectData(a.and(z.object({ b: z.number() })), { ...extra, c: 2 }, extra);
  });

  it('follows recursion', async () => {
    const node = z.object({ a: z.string(), next: z.lazy(() => node).optional() });
    await expectData(node, { ...extra, next: extra }, { a: 'x', next: { a: 'x' } });
  });

  it('mends nothing', async () => {
    await expectMismatch(z.object({ n: z.number().default(1) }), {}, '/n');
    await expectMismatch(z.object({ n: z.coerce.number() }), { n: '1' }, '/n');
    await expectMismatch(z.object({ n: z.number().catch(0) }), { n: 'x' }, '/n');
    await expectData(z.string().trim(), ' x ');
  });

  it('has the say on refinements and text', async () => {
    await expectMismatch(z.object({ n: z.number().refine((n) => n > 0) }), { n: 0 }, '/n');
    await expectMismatch(z.string().email(), 'ada', '');
    await expectData(z.string().regex(/^a$/i), 'A');
    await expectData(z.string().url(), 'https://example.com/é');
  });

  it('takes dates and BigInts', async () => {
    const returns = z.object({ at: z.date().max(date), n: z.bigint() }).strict();
    await expectData(returns, { at: date, n: 1n, b: 1 }, { at: iso, n: '1' });
    await expectMismatch(returns, { at: new Date(), n: 1n }, '/at');
    await expectMismatch(returns, { at: new Date(NaN), n: 1n }, '/at');
    expect(schemaOf(returns).properties.at).toEqual({ type: 'string', format: 'date-time' });
  });

  it('uses the output side', async () => {
    const returns = z.object({ n: z.string().transform(Number).pipe(z.number()) });
    await expectData(returns, { n: 1 });
    await expectMismatch(returns, { n: '1' }, '/n');
    await expectData(z.object({ n: z.string().transform(Number) }), { n: 1, b: 1 }, { n: 1 });
  });

  it('refuses a transform whose fields are unknown', () => {
    const error = definitionError(() => schemaOf(a.transform((value) => value)));
    expect(error.message).toMatch(/defineTool\("find"\): returns .* \.pipe\(\)/);
  });

  it('lets a result be absent only if the schema does', async () => {
    for (const returns of [z.void(), a.optional()]) {
      expect(await give(returns, undefined)).toMatchObject({
        ok: true,
        resultForLlm: expect.stringContaining('no value'),
      });
    }
    await expectMismatch(a, undefined, '');
  });
});

it('takes Zod Mini, and another Standard Schema', async () => {
  await expectData(mini.object({ a: mini.string() }), { a: 'x', b: 1 }, { a: 'x' });
  const convert = () => object({ n: { type: 'number' } });
  const validate = (value) =>
    value.n > 0 ? { value } : { issues: [{ message: 'positive', path: ['n'] }] };
  const own = {
    '~standard': { vendor: 'own', validate, jsonSchema: { input: convert, output: convert } },
  };
  await expectData(own, { n: 1, b: 1 }, { n: 1 });
  await expectMismatch(own, { n: 0 }, '/n');
});

it("encodes by TypeBox's codecs, and takes its dates", async () => {
  const seconds = Type.Transform(Type.Number())
    .Decode((n) => new Date(n * 1000))
    .Encode((at) => at.getTime() / 1000);
  const returns = Type.Object({ at: Type.Union([Type.Null(), seconds]), made: Type.Date() });
  await expectData(returns, { at: new Date(5000), made: date, b: 1 }, { at: 5, made: iso });
  await expectData(returns, { at: null, made: date }, { at: null, made: iso });
});

describe('a DTO', () => {
  class Line {
    @IsUppercase() sku: string;
    @IsInt() count = 1;
  }
  class Order {
    @IsEmail() @Expose({ name: 'e_mail' }) email: string;
    @IsDate() at: Date;
    @IsOptional() @IsString() note?: string;
    @ValidateNested({ each: true }) @Of(() => Line) lines: Line[];
    @IsString() @Exclude({ toPlainOnly: true }) password: string;
    @IsInt() @Transform(({ value }) => `$${value}`, { toPlainOnly: true }) total: number;
  }
  const line = { sku: 'A', count: 2 };
  const order = {
    email: 'a@b.co',
    at: date,
    note: null,
    lines: [{ ...line, cost: 1 }],
    password: 'x',
    total: 5,
    more: 1,
  };
  const data = { e_mail: 'a@b.co', at: iso, note: null, lines: [line], total: '$5' };

  it('is written by its own rules, from a plain object or an instance', async () => {
    await expectData(Order, order, data);
    await expectData(Order, Object.assign(new Order(), order), data);
    expect(Object.keys(schemaOf(Order).properties)).toEqual(Object.keys(data));
  });

  it('is judged by class-validator, with no default', async () => {
    await expectMismatch(Order, { ...order, email: 'ada' }, '/e_mail');
    await expectMismatch(Order, { ...order, lines: [{ ...line, sku: 'a' }] }, '/lines/0/sku');
    await expectMismatch(Order, { ...order, lines: [{ sku: 'A' }] }, '/lines/0/count');
  });

  it('may be one for responses, with no rules', async () => {
    class Person {
      @Expose() name: string;
      @Expose() @Of(() => Person) boss?: Person;
      constructor({ name }) {
        this.name = name;
      }
    }
    const person = { name: 'A', pay: 1, boss: { name: 'B', pay: 2 } };
    await expectData(Person, person, { name: 'A', boss: { name: 'B' } });
  });

  it('tells its subtypes apart', async () => {
    class Note {
      @IsString() text: string;
    }
    const subTypes = [
      { name: 'line', value: Line },
      { name: 'note', value: Note },
    ];
    class Page {
      @ValidateNested({ each: true })
      @Of(() => Object, { discriminator: { property: 'kind', subTypes } })
      parts: object[];
    }
    await expectData(
      Page,
      { parts: [{ kind: 'note', text: 'x', ...line }] },
      { parts: [{ kind: 'note', text: 'x' }] },
    );
  });

  it("does not bring back what the value's own class excludes", async () => {
    class Row {
      sku = 'A';
      @Exclude() count = 2;
    }
    await expectMismatch(Line, new Row(), '/count');
  });
});

it('shows a schema of any root, unwrapped', () => {
  expect(schemaOf(Type.Array(Type.String()))).toEqual({ type: 'array', items: { type: 'string' } });
  expect(schemaOf(z4.string())).toEqual({ type: 'string' });
  expect(schemaOf(undefined)).toBeUndefined();
});

it('gives formatOutput the declared fields, and data only what that shows', async () => {
  const formatting = (formatOutput) => {
    @Tool({ name: 'find', description: '', returns: z4.object({ a: z4.string() }) })
    class Find {
      formatOutput = formatOutput;
      run() {
        return { a: 'x', b: 1 };
      }
    }
    return Find;
  };
  const Prose = formatting((value) => Object.keys(value).join());
  const prose = await callTool(Prose);
  expect([prose.resultForLlm, prose.data]).toEqual(['a', undefined]);
  expect((await callTool(formatting((value) => JSON.stringify(value, null, 2)))).data).toEqual({
    a: 'x',
  });
  const { findings } = checkTools(new ToolRegistry().register(Prose), { formats: ['mcp'] });
  expect(findings).toMatchObject([{ code: 'result_without_data' }]);
});

it('has checkTools warn of what is not checked, and of what MCP cannot answer', () => {
  class Loose {
    @Expose() extras: object;
  }
  const registry = new ToolRegistry().register([
    tool('a', () => {}, { returns: z4.string().transform(Number) }),
    tool('b', () => {}, { returns: Loose }),
    tool('c', undefined, { external: true }),
    tool('d', () => {}, { returns: z4.string() }),
  ]);
  const codes = (format) =>
    checkTools(registry, { formats: [format] }).findings.map(
      (one) => `${one.toolName} ${one.code}${one.path}`,
    );
  const unchecked = ['a result_unchecked', 'b result_unchecked/properties/extras'];
  expect(codes('anthropic')).toEqual(unchecked);
  expect(codes('mcp')).toEqual([...unchecked, 'c external_denied']);
});

it('warns that a nested class masks no plain object without @Type', () => {
  const Card = dto(
    { number: [IsString(), Transform(() => '****', { toPlainOnly: true })] },
    'Card',
  );
  const warnings = (...more) => {
    const returns = dto({ card: [typed(Card), Expose(), ...more] });
    const registry = new ToolRegistry().register(tool('a', () => {}, { returns }));
    const { findings } = checkTools(registry, { formats: ['mcp'] });
    return findings.filter(({ message }) => message.includes('the @Transform of Card'));
  };
  expect([warnings().length, warnings(Of(() => Card)).length]).toEqual([1, 0]);
});

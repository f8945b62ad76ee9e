import { Type } from '@sinclair/typebox';
import { Intercept, loadTool, MergeContext, Tool, ToolRegistry } from 'toolwright';
import { callTool } from 'toolwright/testing';
import { definitionError } from '../support';

const Trip = Type.Object({ city: Type.String(), days: Type.Optional(Type.Integer()) });
const names = (...sources) =>
  new ToolRegistry()
    .register(sources)
    .list()
    .map(({ name }) => name);

it('names tools in snake case, and keeps their options', () => {
  @Tool({ description: 'Reads.', version: '2', tags: ['io'], idempotent: true })
  class ReadPDFFile {
    run() {}
  }
  expect(loadTool(ReadPDFFile)).toMatchObject({
    name: 'read_pdf_file',
    description: 'Reads.',
    version: '2',
    tags: ['io'],
    idempotent: true,
  });
});

it('serves the methods of a service from one instance, and leaves them callable', () => {
  class Counter {
    #count = 0;
    @Tool({ description: 'Adds one.' }) addOne() {
      return ++this.#count;
    }
    @Tool({ description: 'Reads.', name: 'total' }) read() {
      return this.#count;
    }
  }
  const registry = new ToolRegistry().register(Counter);
  registry.get('add_one').callSync();
  expect(registry.get('total').callSync().origin).toBe(1);
  expect(new Counter().addOne()).toBe(1);
  expect(definitionError(() => loadTool(Counter)).message).toMatch(/add_one, total/);
});

it('lets two configured instances serve together, reading their names once', async () => {
  @Tool({ description: 'Searches.' })
  class Search {
    constructor(index) {
      Object.assign(this, { index, toolName: `search_${index}`, toolDescription: `In ${index}.` });
    }
    run() {
      return this.index;
    }
  }
  const docs = new Search('docs');
  const registry = new ToolRegistry().register([docs, new Search('code')]);
  docs.toolName = 'renamed';
  expect(registry.get('search_docs').description).toBe('In docs.');
  expect(await registry.call({ name: 'search_code' })).toSucceedWith('code');
});

it('words results with formatOutput', async () => {
  @Tool({ description: 'Counts.' })
  class Count {
    unit = 'rows';
    run() {
      return 3;
    }
    formatOutput(value, toolName) {
      return this.unit && `${toolName}: ${value} ${this.unit}`;
    }
  }
  expect(await callTool(Count)).toMatchObject({ origin: 3, resultForLlm: 'count: 3 rows' });
  const broken = Object.assign(new Count(), { unit: null });
  expect(await callTool(broken)).toFailWith('invalid_return', 'formatOutput must return a string');
});

it('lets a subclass inherit and override, and never alters the parent', async () => {
  const tag = (text) => ({
    intercept: async (_, next) => {
      const result = await next();
      return { ...result, resultForLlm: `${text}(${result.resultForLlm})` };
    },
  });
  @Tool({ description: 'Plans.', params: Trip })
  @Intercept(tag('parent'))
  class Plan {
    run({ city }, @MergeContext() _ctx) {
      return city;
    }
  }
  class PlanQuietly extends Plan {}
  @Tool({ description: 'Plans loudly.' })
  @Intercept(tag('child'))
  class PlanLoudly extends Plan {
    run({ city }, ctx) {
      return city.toUpperCase() + ctx.deps;
    }
  }
  const text = async (type) => (await callTool(type, { city: 'Oslo' }, { deps: '!' })).resultForLlm;
  expect(names(Plan, PlanQuietly, PlanLoudly)).toEqual(['plan', 'plan_quietly', 'plan_loudly']);
  expect(await text(PlanLoudly)).toBe('parent(child(OSLO!))');
  expect(await text(Plan)).toBe('parent(Oslo)');
  expect(loadTool(Plan).description).toBe('Plans.');
  expect(await callTool(PlanLoudly, {})).toRejectArgument('city');
});

describe('the parameters of run', () => {
  const given = async (options, args) => {
    @Tool({ description: 'Echoes.', ...options })
    @MergeContext()
    class Echo {
      run(...parameters) {
        return parameters.map((one) => (one?.deps ? 'context' : one));
      }
    }
    return (await callTool(Echo, args, { deps: true })).origin;
  };
  const pair = { type: 'array', prefixItems: [{ type: 'string' }, { type: 'number' }] };
  const inherited = Type.Object({ constructor: Type.Optional(Type.String()) });

  it.each([
    ['no params', {}, undefined, []],
    ['an object', { params: Trip }, { city: 'Oslo' }, [{ city: 'Oslo' }]],
    ['bind', { params: Trip, bind: ['days', 'city'] }, { city: 'Oslo', days: 2 }, [2, 'Oslo']],
    [
      'an absent bound field',
      { params: Trip, bind: ['city', 'days'] },
      { city: 'A' },
      ['A', undefined],
    ],
    [
      'a bound field that objects inherit',
      { params: inherited, bind: ['constructor'] },
      {},
      [undefined],
    ],
    ['a tuple', { params: pair }, ['a', 1], ['a', 1]],
    ['a short tuple', { params: pair }, ['a'], ['a', undefined]],
    ['an array', { params: Type.Array(Type.Number()) }, [1, 2], [[1, 2]]],
  ])('for %s are followed by the context', async (_, options, args, expected) => {
    expect(await given(options, args)).toEqual([...expected, 'context']);
  });
});

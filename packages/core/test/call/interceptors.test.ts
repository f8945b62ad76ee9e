import { Intercept, ThinkAugment, Tool, ToolRegistry, toolReturn } from 'toolwright';
import { importTool } from '../../src';
import { callOnce, echo, object, throwing, tool } from '../support';

const params = object({ n: { type: 'number' } }, { required: ['n'], additionalProperties: false });
const intercepted = (interceptor) => echo(params, { interceptors: [interceptor] });

it('nest registry, register, class, method, with every prepare before any intercept', async () => {
  const log = [];
  const logging = (name) => ({
    prepare: () => void log.push(`prepare ${name}`),
    async intercept(_, next) {
      const result = await next();
      log.push(name);
      return result;
    },
  });
  @Intercept(logging('class'))
  class Service {
    @Intercept(logging('top'), logging('middle'))
    @Tool({ description: 'Works.' })
    @Intercept(logging('bottom'))
    work() {}
  }
  const registry = new ToolRegistry({ interceptors: [logging('registry')] });
  await registry.register(Service, { interceptors: [logging('register')] }).call({ name: 'work' });
  const order = ['registry', 'register', 'class', 'top', 'middle', 'bottom'];
  expect(log).toEqual([...order.map((name) => `prepare ${name}`), ...order.toReversed()]);
});

it('can advertise a field and take it out again before validation', async () => {
  const { call, schema, registry } = intercepted({
    advertise(shown) {
      shown.properties.note = { type: 'string' };
      return shown;
    },
    async prepare(given) {
      const { note: _, ...rest } = given.arguments;
      return { ...given, arguments: rest };
    },
  });
  expect(Object.keys(schema.properties)).toEqual(['n', 'note']);
  expect(registry.get('echo').paramsJsonSchema).toEqual(params);
  expect(await call({ n: 1, note: 'x' })).toSucceedWith({ n: 1 });
});

it('cannot skip validation from prepare, and intercept sees only valid calls', async () => {
  const intercept = jest.fn();
  const { call } = intercepted({ prepare: (given) => ({ ...given, arguments: {} }), intercept });
  expect(await call({ n: 1 })).toRejectArgument('n');
  expect(intercept).not.toHaveBeenCalled();
});

it('may run next again, with other arguments', async () => {
  const { call, runs } = intercepted({
    intercept: async (given, next) => (await next(), next({ ...given, arguments: { n: 2 } })),
  });
  expect(await call({ n: '1' })).toSucceedWith({ n: 2 });
  expect(runs).toEqual([[{ n: 1 }], [{ n: 2 }]]);
});

it("may answer from a cache, and the result takes this call's id", async () => {
  let cached;
  const { registry, runs } = intercepted({
    intercept: async (_, next) => (cached ??= await next()),
  });
  const ask = async (id) =>
    (await registry.call({ id, name: 'echo', arguments: { n: 1 } })).meta.callId;
  expect([await ask('a'), await ask('b'), runs.length]).toEqual(['a', 'b', 1]);
});

it.each([
  ['execution_failed', { prepare: throwing(new Error('no')) }],
  ['execution_failed', { prepare: () => Promise.reject(new Error('no')) }],
  ['execution_failed', { intercept: throwing(new Error('no')) }],
  ['invalid_return', { intercept: async () => 'text' }],
  ['denied', { intercept: () => toolReturn({ error: { code: 'denied', message: 'No.' } }) }],
])('that fail give %s, and the tool does not run', async (code, interceptor) => {
  const { call, runs } = intercepted(interceptor);
  const result = await call({ n: 1 });
  expect(result).toFailWith(code);
  expect([result.meta.callId, runs]).toEqual(['c1', []]);
});

it('that are classes are built by the same resolve as tools', async () => {
  class Audit {
    constructor(service) {
      this.service = service;
    }
    intercept(call, next) {
      this.service.push(call.tool.name);
      return next();
    }
  }
  @Tool({ description: 'Reads the log.' })
  @Intercept(Audit)
  class ReadLog {
    constructor(service) {
      this.run = () => [...service];
    }
  }
  const service = [];
  const options = { resolve: (type) => new type(service), interceptors: [Audit] };
  expect(await callOnce(ReadLog, options)).toSucceedWith(['read_log', 'read_log']);
  expect(() => callOnce(ReadLog, { resolve: async () => ({}) })).toThrow(/gave a promise/);
});

describe("the call's reason", () => {
  const advertising = (registry) =>
    registry
      .getSchemas()
      .flatMap(({ function: { name, parameters } }) =>
        parameters.properties.toolcall_reason ? [name] : [],
      );

  it("follows the registry's switch, and a tool's own setting wins both ways", () => {
    @ThinkAugment()
    class Service {
      @Tool({ description: '' }) on() {}
      @Tool({ description: '' }) @ThinkAugment(false) off() {}
    }
    const registry = new ToolRegistry().register([
      Service,
      tool('plain', () => {}),
      tool('quiet', () => {}, { thinkAugment: false }),
    ]);
    expect(advertising(registry)).toEqual(['on']);
    expect(advertising(registry.enableThinkAugment())).toEqual(['on', 'plain']);
    expect(advertising(registry.disableThinkAugment())).toEqual(['on']);
  });

  describe.each([true, false])('with advertising %s', (thinkAugment) => {
    it.each([
      ['a closed object', params, { n: 1 }, [{ n: 1 }]],
      ['no params', undefined, {}, []],
      ['a wrapped root', { type: 'string' }, { input: 'a' }, ['a']],
    ])('is taken out of %s before any other hook', async (_, schema, args, given) => {
      const prepare = jest.fn();
      const subject = echo(schema, { thinkAugment, interceptors: [{ prepare }] });
      const { meta } = await subject.call({ ...args, toolcall_reason: 'why' });
      expect([meta.reason, meta.arguments, subject.runs]).toEqual(['why', args, [given]]);
      expect(prepare.mock.calls[0][0]).toMatchObject({ reason: 'why', context: { reason: 'why' } });
      expect(prepare.mock.calls[0][0].arguments).toEqual(args);
      expect(subject.schema.required ?? []).not.toContain('toolcall_reason');
      expect('toolcall_reason' in subject.schema.properties).toBe(thinkAugment);
    });
  });

  it.each([null, '', 5, {}])('is dropped without complaint when it is %j', async (reason) => {
    const result = await echo(params).call({ n: 1, toolcall_reason: reason });
    expect(result).toSucceedWith({ n: 1 });
    expect(result.meta).not.toHaveProperty('reason');
  });

  const own = object({ toolcall_reason: { type: 'string' } }, { required: ['toolcall_reason'] });

  it.each([own, { allOf: [own] }])(
    'stays with an imported tool that declares it: %j',
    async (schema) => {
      const imported = importTool({
        name: 'far',
        description: '',
        source: 'a server',
        params: schema,
        run: (args) => args,
      });
      const registry = new ToolRegistry({ thinkAugment: true }).register(imported);
      const args = { toolcall_reason: 'why' };
      expect(registry.getSchemas()[0].function.parameters).toEqual(own);
      expect(await registry.call({ name: 'far', arguments: args })).toSucceedWith(args);
    },
  );
});

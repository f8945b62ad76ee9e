import {
  Concurrency,
  MaxResultChars,
  RequireApproval,
  Retry,
  Timeout,
  Tool,
  ToolRegistry,
} from 'toolwright';
import { importTool } from '../../src';
import { definitionError, never, settled, tool } from '../support';

const asTool = () => Tool({ name: 'work', description: 'Works.' });

const PLACES = {
  'a class'(guard, run) {
    @asTool()
    @guard
    class Work {
      run = run;
    }
    return new ToolRegistry().register(Work);
  },
  'a method'(guard, run) {
    class Service {
      @guard @asTool() work() {
        return run();
      }
    }
    return new ToolRegistry().register(Service);
  },
  defineTool: (guard, run) =>
    new ToolRegistry().register(tool('work', run, { interceptors: [guard] })),
  'a registry': (guard, run) =>
    new ToolRegistry({ interceptors: [guard] }).register(tool('work', run)),
  'an imported tool'(guard, run) {
    const imported = importTool({ name: 'work', description: '', source: 'a server', run });
    return new ToolRegistry().register([imported], { interceptors: [guard] });
  },
};

describe.each(Object.entries(PLACES))('on %s', (_, place) => {
  const call = (guard, run) => place(guard, run).call({ name: 'work' });

  it('Timeout answers for a tool that never returns and ignores its signal', async () => {
    expect(await call(Timeout(1), never)).toFailWith('timeout', 'outcome is unknown');
  });

  it('Retry runs again after a throw', async () => {
    const run = jest.fn().mockRejectedValueOnce(new Error('busy')).mockResolvedValue('done');
    expect(await call(Retry({ attempts: 2 }), run)).toSucceedWith('done');
  });

  it('RequireApproval holds the call', async () => {
    const run = jest.fn();
    expect(await call(RequireApproval(), run)).toFailWith('approval_required');
    expect(run).not.toHaveBeenCalled();
  });

  it('MaxResultChars shortens the text', async () => {
    const { resultForLlm } = await call(MaxResultChars(200), () => 'x'.repeat(999));
    expect(resultForLlm.length).toBeLessThanOrEqual(200);
  });

  it('Concurrency queues calls', async () => {
    const run = jest.fn(never);
    void place(Concurrency(2), run).callAll(Array(5).fill({ name: 'work' }));
    await settled();
    expect(run).toHaveBeenCalledTimes(2);
  });
});

it("lets a subclass replace its parent's guard of the same kind, and keep the others", async () => {
  @asTool()
  @Retry({ attempts: 2 })
  @RequireApproval()
  class Parent {
    run = jest.fn().mockRejectedValue(new Error('no'));
  }
  @Retry({ attempts: 3 })
  class Child extends Parent {}
  for (const [instance, attempts] of [
    [new Parent(), 2],
    [new Child(), 3],
  ]) {
    const registry = new ToolRegistry().register(instance);
    expect(await registry.call({ name: 'work' })).toFailWith('approval_required');
    await registry.call({ name: 'work' }, { approved: true });
    expect(instance.run).toHaveBeenCalledTimes(attempts);
  }
});

it.each([
  () => Timeout(0),
  () => Timeout('5s'),
  () => Timeout(2 ** 31),
  () => Retry(3),
  () => Retry({ attempts: 2, backoffMs: -1 }),
  () => Retry({ attempts: 2, when: true }),
  () => Concurrency(1.5),
  () => MaxResultChars(NaN),
  () => RequireApproval(false),
])('refuses %s', (build) => {
  expect(definitionError(build).code).toBe('invalid_option');
});

import {
  defineTool,
  EndsRun,
  External,
  loadTool,
  Retain,
  Retry,
  Timeout,
  Tool,
  ToolRegistry,
} from 'toolwright';
import { callTool } from 'toolwright/testing';
import { importTool } from '../../src';
import { definitionError, tool } from '../support';

const description = '';
const returns = { type: 'string' };
const traits = (source) =>
  new ToolRegistry()
    .register(source)
    .list()
    .map(({ endsRun, external, retain, returnsJsonSchema }) => [
      endsRun,
      external,
      retain,
      returnsJsonSchema,
    ]);

it('reads each from a method, its class or a parent, under a foreign decorator', () => {
  const Logged = (_target, _key, { value }) => ({
    value(...args) {
      return value.apply(this, args);
    },
  });
  @Retain(2)
  class Desk {
    @Logged @Tool({ description, returns }) @EndsRun() @Retain('always') close() {}
    @Tool({ description }) @Logged @External() ask() {}
  }
  @Retain(5)
  class NightDesk extends Desk {
    @Tool({ description: 'At night.' }) close() {}
  }
  expect(traits(Desk)).toEqual([
    [true, false, 'always', returns],
    [false, true, 2, undefined],
  ]);
  expect(traits(NightDesk)).toEqual([
    [true, false, 'always', returns],
    [false, true, 5, undefined],
  ]);
});

it('reads them from standard decorators', () => {
  class Desk {
    close() {}
  }
  const context = { kind: 'method', name: 'close', addInitializer() {} };
  for (const decorate of [Retain(1), EndsRun(), External(), Tool({ description, returns })]) {
    decorate(Desk.prototype.close, context);
  }
  expect(traits(Desk)).toEqual([[true, true, 1, returns]]);
});

it('takes them as options, and has none by default', () => {
  const options = { name: 'ask', description, returns, endsRun: true, external: true, retain: 1 };
  expect(traits(defineTool(options))).toEqual([[true, true, 1, returns]]);
  expect(traits(importTool({ ...options, source: 'a test', run() {} }))).toEqual([
    [true, true, 1, returns],
  ]);
  expect(traits(tool('plain', () => {}))).toEqual([[false, false, undefined, undefined]]);
});

it('needs no run for an external tool, and never enters one', async () => {
  const body = jest.fn();
  @Tool({ description })
  @External()
  class AskUser {}
  @Timeout(100)
  class Desk {
    @Tool({ description }) @External() ask() {
      body();
    }
  }
  for (const source of [AskUser, Desk]) expect((await callTool(source)).ok).toBe(false);
  expect(body).not.toHaveBeenCalled();
});

const onMethod =
  (...decorators) =>
  () => {
    class Desk {
      ask() {}
    }
    for (const decorate of decorators) {
      decorate(Desk.prototype, 'ask', Object.getOwnPropertyDescriptor(Desk.prototype, 'ask'));
    }
    loadTool(Desk);
  };
const withReturns = (schema) => onMethod(Tool({ description, returns: schema }));

it.each([
  [withReturns({ type: 'text' }), /^Desk.ask: returns must be .*#\/type.* Correct the schema/],
  [withReturns('string'), /^Desk.ask: returns .* a schema or a DTO class/],
  [withReturns(null), /^Desk.ask: returns .* a schema or a DTO class/],
  [withReturns({ id: returns }), /^Desk.ask: returns .* Wrap the fields/],
  [withReturns(class Bare {}), /^Desk.ask: returns .* Bare declares no field/],
  [onMethod(Retain(0)), /^Desk.ask: @Retain got 0. Pass a whole number/],
  [onMethod(Retain(1.5)), /^Desk.ask: @Retain got 1.5/],
  [onMethod(Retain('ever')), /^Desk.ask: @Retain got "ever"/],
  [onMethod(Retain(1), Retain(2)), /^Desk.ask: @Retain stands here twice/],
  [onMethod(EndsRun), /Write @EndsRun\(\)/],
  [
    onMethod(Tool({ description }), External(), Timeout(5)),
    /^Desk.ask: .* @Timeout cannot apply. Remove it/,
  ],
  [() => tool('ask', () => {}, { retain: -1 }), /^defineTool\("ask"\): retain is -1/],
  [() => loadTool(tool('ask', () => {}, { external: true })), /never run. Remove run/],
  [
    () =>
      loadTool(tool('ask', undefined, { external: true, interceptors: [Retry({ attempts: 2 })] })),
    /@Retry cannot apply/,
  ],
])('refuses mistake %#', (load, message) => {
  expect(definitionError(load).message).toMatch(message);
});

it('refuses to import a tool that has no run', () => {
  expect(() => importTool({ name: 'a', description: 'A.', source: 'a test' })).toThrow(
    '"a" of a test: importTool needs a run function',
  );
});

// Import this first: the rest of the test file then runs as it would on workerd.
import Ajv from 'ajv/dist/core';

const compile = jest.spyOn(Ajv.prototype, 'compile');

globalThis.Function = new Proxy(Function, {
  construct() {
    throw new EvalError('Code generation from strings disallowed for this context');
  },
});

afterAll(() => expect(compile).not.toHaveBeenCalled());

import { defineTool } from 'toolwright';
import { callTool } from 'toolwright/testing';

const divide = defineTool({
  name: 'divide',
  description: 'Divides ten.',
  params: { type: 'object', properties: { by: { type: 'number' } } },
  run({ by }) {
    if (by === 0) throw new Error('Cannot divide by zero.');
    return { quotient: 10 / by };
  },
});

const [GOOD, THROWS, INVALID] = [{ by: 2 }, { by: 0 }, { by: 'two' }];

it.each([
  ['toSucceed', [], GOOD, THROWS],
  ['toSucceedWith', [{ quotient: 5 }], GOOD, { by: 5 }],
  ['toSucceedWith', [{ quotient: 5 }], GOOD, THROWS],
  ['toFailWith', ['execution_failed'], THROWS, INVALID],
  ['toFailWith', ['invalid_arguments', '"two"'], INVALID, { by: 'six' }],
  ['toFailWith', ['invalid_arguments', /two/g], INVALID, { by: 'six' }],
  ['toRejectArgument', ['by'], INVALID, GOOD],
  ['toRejectArgument', ['/by'], INVALID, '[]'],
])('%s(%p) tells a match from a miss', async (matcher, expected, match, miss) => {
  const [matching, missing] = [await callTool(divide, match), await callTool(divide, miss)];
  expect(matching)[matcher](...expected);
  expect(() => expect(missing)[matcher](...expected)).toThrow(/^Expected a/);
  expect(() => expect(matching).not[matcher](...expected)).toThrow(/^Expected not a/);
});

it('shows the call, what the model would read, and where the tool threw', async () => {
  const result = await callTool(divide, THROWS);
  expect(() => expect(result).toSucceed()).toThrow(
    /divide\({"by":0}\) failed with execution_failed[^]*divide by zero[^]*result-matchers\.test\.ts/,
  );
});

it('notices a forgotten await, even under .not', () => {
  expect(() => expect(callTool(divide, GOOD)).not.toSucceed()).toThrow(/Await the call/);
});

import { object } from '../support';
import { onBothEngines } from './both-engines';

const text = { type: 'string' };

it.each([
  ['contains after a tuple', { prefixItems: [text], contains: text }, [], ['a']],
  ['uniqueItems after a tuple', { prefixItems: [{}, {}, text], uniqueItems: true }, [1, 1], [1, 2]],
  ['contains after a list that passed', { items: { contains: text } }, [['a'], []], [['a'], ['b']]],
  ['a tuple itself', { prefixItems: [text, text], uniqueItems: true }, ['a', {}], ['a']],
])('holds a short list to %s', async (_, field, invalid, valid) => {
  for (const schema of [field, { anyOf: [field, { type: 'null' }] }, { not: { not: field } }]) {
    const call = onBothEngines(object({ field: schema }));
    const verdicts = async (given) =>
      Object.values(await call({ field: given })).map(({ ok }) => ok);
    expect([await verdicts(invalid), await verdicts(valid)]).toEqual([
      [false, false],
      [true, true],
    ]);
  }
});

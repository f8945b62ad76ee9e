import { ToolRegistry } from 'toolwright';
import { recordingLogger, tool } from '../support';

let registry, logger;
beforeEach(() => {
  logger = recordingLogger();
  registry = new ToolRegistry({ logger }).register(
    ['look', 'pay'].map((name) => tool(name, () => name)),
  );
});
const names = (view) => view.list().map(({ name }) => name);

it.each([
  ['a Promise', Promise.resolve('look')],
  ['a ToolView', new ToolRegistry().select('look')],
  ['a Set', new Set([{ name: 'look' }])],
  ['false', false],
  ['5', 5],
])('warns of %s as a filter, and turns no tool on', (got, filter) => {
  expect(names(registry.select(filter))).toEqual([]);
  expect(names(registry.disable(filter))).toEqual([]);
  expect(names(registry.enable(filter))).toEqual([]);
  registry.enable({}).unregister(filter);
  expect(names(registry)).toEqual([]);
  expect(logger.warnings).toEqual(
    ['none', 'all', 'none', 'all'].map((picked) =>
      expect.stringContaining(`but got ${got}. It picks ${picked}`),
    ),
  );
});

it('reads a Set of words as a list, and warns', () => {
  expect(names(registry.select(new Set(['look'])))).toEqual(['look']);
  expect(names(registry.disable(new Set(['look', 'gone'])))).toEqual(['pay']);
  expect(logger.warnings).toEqual(Array(2).fill(expect.stringContaining('read as a list')));
});

it.each([null, undefined])('refuses %p', (filter) => {
  expect(() => registry.select(filter)).toThrow(TypeError);
  expect(() => registry.disable(filter)).toThrow(TypeError);
});

it('picks every tool with a plain object that has no fields', () => {
  for (const filter of [{}, Object.create(null)]) {
    expect(registry.select(filter).getSchemas()).toHaveLength(2);
  }
  expect(logger.warnings).toEqual([]);
});

it('warns once of an async function, and turns no tool on', () => {
  const filter = async () => false;
  expect(names(registry.select(filter))).toEqual([]);
  expect(names(registry.disable(filter))).toEqual([]);
  expect(names(registry.enable(filter))).toEqual([]);
  expect(logger.warnings).toEqual(
    ['none', 'all', 'none'].map((picked) => expect.stringContaining(`async. It picks ${picked}`)),
  );
});

it.each([{ name: /^pay/ }, { tag: new Set(['write']) }])(
  'warns that %p matches no tool',
  (filter) => {
    const before = names(registry);
    expect(names(registry.select(filter))).toEqual([]);
    expect(registry.unregister(filter)).toBe(false);
    expect(names(registry.disable(filter))).toEqual(before);
    expect(logger.warnings).toEqual(Array(3).fill(expect.stringContaining('matches no tool')));
  },
);

it('names an item of a list that is no word', () => {
  expect(() => registry.disable([{ tag: 'write' }])).toThrow('or tag {"tag":"write"}.');
});

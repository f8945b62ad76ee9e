import { checkTools, ToolRegistry } from 'toolwright';
import 'toolwright/testing';
import { echo, manyTools, object, registryOf, string } from './tools';

const MAP = object({ 'a/b': { type: 'object', additionalProperties: string } });
const summary = (registry, options) =>
  checkTools(registry, options).findings.map(({ format, severity, code, path }) =>
    `${format} ${severity} ${code} ${path}`.trim(),
  );

it('finds nothing in a plain tool', () => {
  expect(checkTools(registryOf(object({ query: string })))).toEqual({ ok: true, findings: [] });
});

it('says which tool, which provider, where, why and how to fix it', () => {
  expect(checkTools(registryOf(MAP), { formats: ['openai-chat'] })).toEqual({
    ok: true,
    findings: [
      {
        toolName: 'echo',
        format: 'openai-chat',
        severity: 'warning',
        code: 'not_strict',
        path: '/properties/a~1b',
        message: expect.stringContaining('fields whose names are not declared'),
        fix: expect.stringContaining('{ key, value }'),
      },
    ],
  });
  expect(summary(registryOf(MAP), { formats: ['openai-chat'], strict: false })).toEqual([]);
});

it('reports a bound only where it is lost', () => {
  expect(summary(registryOf(object({ n: { type: 'number', minimum: 1 } })))).toEqual([
    'anthropic warning not_enforced /properties/n',
  ]);
});

it('reports names that are changed or refused', () => {
  const long = 'x'.repeat(65);
  const registry = new ToolRegistry().register(
    echo(object({ año: string, [long]: string }), 'hr.find'),
  );
  expect(summary(registry, { formats: ['anthropic', 'gemini'] })).toEqual([
    'anthropic warning tool_renamed',
    'anthropic warning field_renamed /properties/año',
    `anthropic error field_refused /properties/${long}`,
  ]);
});

it('reports a rule that a root cannot show', () => {
  const registry = registryOf(object({ a: string }, [], { anyOf: [{ required: ['a'] }] }));
  expect(summary(registry, { formats: ['gemini', 'mcp'] })).toEqual([
    'gemini warning root_flattened /anyOf',
  ]);
});

it('reports the limits of a whole request, for the tools that are offered', () => {
  const registry = manyTools(129);
  expect(summary(registry)).toEqual([
    'openai-chat error too_many_tools',
    'anthropic warning strict_limit',
  ]);
  expect(checkTools(registry).ok).toBe(false);
  expect(checkTools(registry).findings[0]).not.toHaveProperty('toolName');
  expect(checkTools(registry.select(({ name }) => name !== 'tool_0')).ok).toBe(true);
  expect(summary(manyTools(513), { formats: ['gemini'] })).toEqual(['gemini error too_many_tools']);
});

it.each([
  ['24 optional fields', object({ a: string, b: string, c: string }), 8],
  ['16 unions', object({ a: { type: ['string', 'null'] } }, ['a']), 16],
])("names the tools left over by Anthropic's %s", (limit, params, room) => {
  const registry = manyTools(room + 1, params);
  expect(checkTools(registry).findings).toMatchObject([
    { message: expect.stringMatching(`${limit} .*: tool_${room}\\.$`) },
  ]);
  expect(
    registry.getSchemas('anthropic', { strict: true }).filter(({ strict }) => strict),
  ).toHaveLength(room);
});

it('changes nothing about how calls are read', async () => {
  const registry = registryOf(object({ a: string }), { repair: false });
  checkTools(registry);
  expect(await registry.call({ name: 'echo', arguments: { a: null } })).toFailWith(
    'invalid_arguments',
  );
});

it('refuses what is not a registry or a format', () => {
  expect(() => checkTools([])).toThrow('takes a ToolRegistry');
  expect(() => checkTools(new ToolRegistry(), { formats: ['claude'] })).toThrow(
    'not a schema format',
  );
});

describe('toBePortable', () => {
  it('fails on an error, and prints the fix', () => {
    expect(() => expect(manyTools(129)).toBePortable()).toThrow(
      /too_many_tools[^]*Fix: Offer fewer/,
    );
    expect(manyTools(129)).toBePortable({ formats: ['anthropic'] });
  });

  it('fails on the warnings that it is asked to', () => {
    expect(registryOf(MAP)).toBePortable();
    expect(registryOf(MAP)).toBePortable({ failOn: ['tool_renamed'] });
    expect(registryOf(MAP)).not.toBePortable({ failOn: ['not_strict'] });
    expect(registryOf(MAP)).not.toBePortable({ failOn: 'warning' });
  });
});

import { userMessage as user } from 'toolwright';

const message = (role, content, rest = {}) => ({ id: 'm', role, content, createdAt: 0, ...rest });

export { user };
export const system = (content) => message('system', content);
export const assistant = (content, toolCalls, providerData) =>
  message('assistant', content, { toolCalls, providerData });
export const result = (toolCallId, content, isError) =>
  message('tool', content, { toolCallId, isError });
export const call = (id, args = '{}', name = 'search') => ({ id, name, arguments: args });
export const exchange = (id, content, args) => [
  assistant('', [call(id, args)]),
  result(id, content),
];

export const PNG = { type: 'image', mediaType: 'image/png', data: 'iVBORw0KGgo=' };
export const PDF = {
  type: 'file',
  mediaType: 'application/pdf',
  data: btoa('%PDF-1.7 invoice'),
  name: 'invoice.pdf',
};
export const withImage = (text, image = PNG) => [{ type: 'text', text }, image];

export const tool = (name, properties = {}, rest = {}) => ({
  name,
  description: `Does ${name}.`,
  parameters: { type: 'object', properties, ...rest },
});

export const TOOLS = Object.freeze([
  tool(
    'search',
    { query: { type: 'string' }, limit: { type: 'integer' } },
    { required: ['query'] },
  ),
]);

/** A reply and its results, as a store would give them back: through JSON, under other ids. */
export function stored({ text, toolCalls = [], providerData }, prefix = 'stored') {
  const calls = toolCalls.map((one, index) => ({ ...one, id: `${prefix}_${index}` }));
  const messages = [
    assistant(text, calls, providerData),
    ...calls.map(({ id }) => result(id, 'Found.')),
  ];
  return JSON.parse(JSON.stringify(messages));
}

// The work that every contender is given.
//
// A contender's module exports:
//   createTools(names, handler)  declares one tool for each name, each with its own schema object
//   listTools(tools)             gives the JSON Schemas that a provider would be sent
//   createCaller(tools, name)    gives `text => Promise<result text>`
//   runLoop(tools, nextCall)     runs its agent loop; the model calls `nextCall(lastMessage)`

export const jsonSchema = () => ({
  type: 'object',
  properties: {
    query: { type: 'string', minLength: 1 },
    limit: { type: 'integer', minimum: 1, maximum: 100 },
    sort: { type: 'string', enum: ['relevance', 'date', 'price'] },
    exact: { type: 'boolean' },
    tags: { type: 'array', items: { type: 'string' } },
    near: {
      type: 'object',
      properties: { lat: { type: 'number' }, lon: { type: 'number' } },
      required: ['lat', 'lon'],
    },
  },
  required: ['query', 'limit', 'sort', 'tags', 'near'],
});

export const zodSchema = (z) =>
  z.object({
    query: z.string().min(1),
    limit: z.number().int().min(1).max(100),
    sort: z.enum(['relevance', 'date', 'price']),
    exact: z.boolean().optional(),
    tags: z.array(z.string()),
    near: z.object({ lat: z.number(), lon: z.number() }),
  });

export const ARGUMENTS = {
  query: 'quiet hotel',
  limit: 10,
  sort: 'price',
  exact: true,
  tags: ['wifi', 'breakfast'],
  near: { lat: 59.91, lon: 10.75 },
};
export const VALID = JSON.stringify(ARGUMENTS);
export const INVALID = JSON.stringify({ ...ARGUMENTS, limit: 101 });
export const DESCRIPTION = 'Searches for places.';

export const smallResult = async ({ query, limit }) => ({ query, found: limit });

const KILOBYTE = 'lorem ipsum '.repeat(83);
export const kilobyteResult = async ({ query }) => ({ query, text: KILOBYTE });

export const toolNames = (count) => Array.from({ length: count }, (_, n) => `tool_${n}`);

/** Makes `steps` calls, one to a reply, and then none. It insists on being shown each request. */
export function script(steps, text = VALID) {
  let made = 0;
  return (lastMessage) => {
    if (lastMessage === undefined) throw new Error('The model was sent no message.');
    return made < steps ? { id: `call_${made}`, name: `tool_${made++ % 10}`, text } : undefined;
  };
}

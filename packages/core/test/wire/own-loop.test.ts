import { defineTool, parseToolCalls, ToolRegistry, toolReturn, toResultMessages } from 'toolwright';
import { object, registryOf, string } from './tools';

const args = { city: 'Oslo' };
const named = { name: 'echo', arguments: JSON.stringify(args) };
const RESPONSES = {
  'openai-chat': (cut) => ({
    choices: [
      {
        finish_reason: cut ? 'length' : 'stop',
        message: { tool_calls: [{ id: 'c1', function: named }] },
      },
    ],
  }),
  'openai-responses': (cut) => ({
    status: cut ? 'incomplete' : 'completed',
    output: [{ type: 'reasoning' }, { type: 'function_call', id: 'fc_1', call_id: 'c1', ...named }],
  }),
  anthropic: (cut) => ({
    stop_reason: cut ? 'max_tokens' : 'tool_use',
    content: [{ type: 'text' }, { type: 'tool_use', id: 'c1', name: 'echo', input: args }],
  }),
  gemini: (cut) => ({
    candidates: [
      {
        finishReason: cut ? 'MAX_TOKENS' : 'STOP',
        content: { parts: [{ functionCall: { id: 'c1', name: 'echo', args } }] },
      },
    ],
  }),
};

describe.each(Object.entries(RESPONSES))('parseToolCalls for %s', (format, response) => {
  const answer = (cut) =>
    registryOf(object({ city: string })).callAll(parseToolCalls(format, response(cut)));

  it('gives calls that the registry takes', async () => {
    expect(await answer(false)).toMatchObject([{ origin: args, meta: { callId: 'c1' } }]);
  });

  it('has a cut-off call answered but not run', async () => {
    expect(await answer(true)).toMatchObject([
      {
        error: { code: 'invalid_json' },
        resultForLlm: expect.stringContaining('cut off'),
        meta: { callId: 'c1' },
      },
    ]);
  });

  it('refuses what is not a whole response', () => {
    expect(() => parseToolCalls(format, { role: 'assistant' })).toThrow(
      `A whole ${format} response has`,
    );
  });
});

it.each([
  [undefined, true],
  [null, false],
])(
  'with the finish reason %s, as a whole reply or a dead stream has it',
  async (finish_reason, runs) => {
    const response = { choices: [{ ...RESPONSES['openai-chat']().choices[0], finish_reason }] };
    const results = await registryOf(object({})).callAll(parseToolCalls('openai-chat', response));
    expect(results).toMatchObject([{ ok: runs }]);
  },
);

it.each(['año', 'Created<', 'a b😀', 'a-u0041'])(
  "undoes Anthropic's spelling of the field %s",
  async (field) => {
    const registry = registryOf(object({ [field]: string }, [field]));
    const { properties, required } = registry.getSchemas('anthropic')[0].input_schema;
    expect(required).toEqual([expect.stringMatching(/^[\w.-]{1,64}$/)]);
    expect(Object.keys(properties)).toEqual(required);
    const content = [{ type: 'tool_use', id: 'c1', name: 'echo', input: { [required[0]]: 'x' } }];
    const [result] = await registry.callAll(
      parseToolCalls('anthropic', { stop_reason: 'tool_use', content }),
    );
    expect(result.origin).toEqual({ [field]: 'x' });
  },
);

describe('toResultMessages', () => {
  const images = [{ type: 'image', mediaType: 'image/png', data: 'AAAA' }];
  const url = 'data:image/png;base64,AAAA';
  const registry = new ToolRegistry().register([
    defineTool({
      name: 'draw',
      description: 'Draws.',
      run: () => toolReturn({ resultForLlm: '', images }),
    }),
    defineTool({
      name: 'fail',
      description: 'Fails.',
      run: () => toolReturn({ resultForLlm: 'No.', error: { code: 'denied', message: 'No.' } }),
    }),
  ]);
  const empty = '(no output)';

  it.each(
    Object.entries({
      'openai-chat': [
        { role: 'tool', tool_call_id: 'c1', content: empty },
        { role: 'tool', tool_call_id: 'c2', content: 'Error: No.' },
        {
          role: 'user',
          content: [
            { type: 'text', text: expect.stringContaining('"c1"') },
            { type: 'image_url', image_url: { url } },
          ],
        },
      ],
      'openai-responses': [
        {
          type: 'function_call_output',
          call_id: 'c1',
          output: [
            { type: 'input_text', text: empty },
            { type: 'input_image', image_url: url, detail: 'auto' },
          ],
        },
        { type: 'function_call_output', call_id: 'c2', output: 'Error: No.' },
      ],
      anthropic: [
        {
          role: 'user',
          content: [
            {
              type: 'tool_result',
              tool_use_id: 'c1',
              content: [
                { type: 'text', text: empty },
                {
                  type: 'image',
                  source: { type: 'base64', media_type: 'image/png', data: 'AAAA' },
                },
              ],
            },
            { type: 'tool_result', tool_use_id: 'c2', content: 'No.', is_error: true },
          ],
        },
      ],
      gemini: [
        {
          role: 'user',
          parts: [
            {
              functionResponse: {
                id: 'c1',
                name: 'draw',
                response: { output: empty },
                parts: [{ inlineData: { mimeType: 'image/png', data: 'AAAA' } }],
              },
            },
            { functionResponse: { id: 'c2', name: 'fail', response: { error: 'No.' } } },
          ],
        },
      ],
    }),
  )('writes an image, an empty text and an error for %s', async (format, messages) => {
    const results = await registry.callAll([
      { id: 'c1', name: 'draw' },
      { id: 'c2', name: 'fail' },
    ]);
    expect(toResultMessages(format, results)).toEqual(messages);
    expect(toResultMessages(format, [])).toEqual([]);
  });

  it('explains a missing await, a missing id and a format with no messages', async () => {
    const results = registry.callAll([{ name: 'fail' }]);
    expect(() => toResultMessages('anthropic', results)).toThrow('Await it');
    await expect(results.then((all) => toResultMessages('anthropic', all))).rejects.toThrow(
      'has no call id',
    );
    expect(() => toResultMessages('mcp', [])).toThrow(
      'Use one of openai-chat, openai-responses, anthropic, gemini.',
    );
  });
});

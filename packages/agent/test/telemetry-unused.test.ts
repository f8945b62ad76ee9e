import { defineTool, ToolRegistry } from 'toolwright';
import { Brain, Chain, ChatLLM } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';

jest.mock('@opentelemetry/api', () => {
  process.env.TRIED_TO_LOAD_API = 'yes';
  throw new Error('It is not installed.');
});

const API_GLOBAL = Symbol.for('opentelemetry.js.api.1');

function turn() {
  const tools = new ToolRegistry().register(
    defineTool({ name: 'ping', description: 'Pings.', run: () => 'pong' }),
  );
  const model = scriptedModel([{ toolCalls: [{ name: 'ping' }] }, 'Done.']);
  const chain = new Chain({ name: 'main', llm: new ChatLLM({ model }), tools });
  return new Brain({ chain }).run('Go.', { conversationId: 'c' });
}

test('the API is not loaded until a provider is registered, and may be missing even then', async () => {
  expect((await turn()).output).toBe('Done.');
  expect(process.env.TRIED_TO_LOAD_API).toBeUndefined();

  globalThis[API_GLOBAL] = { trace: {} };
  expect((await turn()).output).toBe('Done.');
  expect(process.env.TRIED_TO_LOAD_API).toBe('yes');
});

import { anthropic, chat, connect, gemini, responses } from './support/adapters';
import { user } from './support/messages';

async function refusal(adapter, status, message) {
  const { ask } = await connect(adapter, [{ status, message }]);
  return ask([user('Go')]).catch((error) => error);
}

it.each([
  ['prompt is too long: 210000 tokens > 200000 maximum', anthropic, 400],
  ['input length and `max_tokens` exceed context limit: 199000 + 8192 > 200000', anthropic, 400],
  ['Request exceeds the maximum size', anthropic, 413],
  ['The input token count (9) exceeds the maximum number of tokens allowed (8).', gemini, 400],
  ['Unable to submit request because the input token count is 9 but model takes 8', gemini, 400],
  ['Your input exceeds the context window of this model.', responses, 400],
  ["This model's maximum context length is 8192 tokens.", chat, 400],
  ["This model's maximum prompt length is 131072", chat, 400],
  ['the request exceeds the available context size, try increasing it', chat, 400],
])('names maxContextChars after: %s', async (message, adapter, status) => {
  const error = await refusal(adapter, status, message);
  expect(error.status).toBe(status);
  expect(error.message).toContain(message);
  expect(error.message).toContain('maxContextChars');
});

it.each([
  ['max_tokens: 200000 > 64000, which is the maximum allowed', 400],
  ['Too many tokens this minute. Please reduce the length of the prompt.', 429],
])('gives no such advice after: %s', async (message, status) => {
  const error = await refusal(anthropic, status, message);
  expect(error.message).toContain(message);
  expect(error.message).not.toContain('maxContextChars');
});

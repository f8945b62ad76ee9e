import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { modelFromEnvironment } from '../../../examples/shared/model';
import { anthropic, chat, connect, deepseek, gemini, local } from './support/adapters';

const node = (args, env) =>
  promisify(execFile)(process.execPath, ['--import', 'tsx', ...args], {
    env: { ...process.env, ...env },
  });

describe('modelFromEnvironment', () => {
  // In a process of its own, as Gemini's client cannot fetch from inside Jest.
  const ASK = `
    const { model } = require('./examples/shared/model').modelFromEnvironment();
    const messages = [require('toolwright').userMessage('Hello')];
    model.generate({ messages, tools: [], signal: new AbortController().signal })
      .then(({ text }) => console.log(model.provider, text));`;

  it.each([
    ['openai', chat, (url) => ({ OPENAI_BASE_URL: url })],
    ['anthropic', anthropic, (url) => ({ ANTHROPIC_API_KEY: 'test', ANTHROPIC_BASE_URL: url })],
    ['gcp.gemini', gemini, (url) => ({ GEMINI_API_KEY: 'test', GOOGLE_GEMINI_BASE_URL: url })],
    ['deepseek', deepseek, (url) => ({ DEEPSEEK_API_KEY: 'test', DEEPSEEK_BASE_URL: url })],
    ['ollama', local, (url) => ({ OLLAMA_HOST: new URL(url).host })],
    ['ollama', local, (url) => ({ OLLAMA_HOST: `:${new URL(url).port}` })],
  ])('reaches %s through its usual variables', async (provider, adapter, variables) => {
    const { url } = await connect(adapter);
    expect((await node(['-e', ASK], variables(url))).stdout).toBe(`${provider} Done.\n`);
  });

  it('gives nothing without them, and lets one provider be picked', () => {
    const env = { OPENAI_API_KEY: 'test', OPENAI_MODEL: 'big', OLLAMA_MODEL: 'small' };
    const pick = (TOOLWRIGHT_PROVIDER) =>
      modelFromEnvironment({ ...env, TOOLWRIGHT_PROVIDER })?.label;
    expect(modelFromEnvironment({})).toBeUndefined();
    expect([undefined, 'ollama', 'none'].map(pick)).toEqual([
      'big (openai)',
      'small (ollama)',
      undefined,
    ]);
    expect(() => pick('gemini')).toThrow('with its key or host set');
  });
});

it('runs the own-loop example on the bare client', async () => {
  const calls = ['kettle', 'toaster'].map((item) => ({ name: 'check_stock', args: { item } }));
  const { url, requests } = await connect(chat, [{ calls }, { text: 'Only a kettle.' }]);
  const { stdout } = await node(['examples/own-loop/main.ts'], { OPENAI_BASE_URL: url });
  expect(stdout).toBe('Only a kettle.\n');
  expect(requests[1].messages.slice(2).map(({ content }) => content)).toEqual([
    '{"item":"kettle","count":4}',
    '{"item":"toaster","count":0}',
    'Sold-out items come back on Mondays.',
  ]);
});

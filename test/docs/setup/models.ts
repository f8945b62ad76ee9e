import { anthropicApi } from '../../../packages/providers/test/support/anthropic-api';
import { withoutProviders } from '../../../packages/providers/test/support/environment';
import { startServer } from '../../../packages/providers/test/support/server';

export default async function setup() {
  const server = await startServer(anthropicApi, [
    { calls: [{ name: 'leave_left', args: { name: 'ada' } }], thinks: true },
    { text: 'Ada has 12 days left.' },
  ]);
  const keys = { ANTHROPIC_API_KEY: 'test', OPENAI_API_KEY: 'test', GEMINI_API_KEY: 'test' };
  return {
    env: { ...withoutProviders(), ...keys, ANTHROPIC_BASE_URL: server.url },
    close: server.close,
  };
}

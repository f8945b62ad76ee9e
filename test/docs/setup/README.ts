import { chatApi } from '../../../packages/providers/test/support/chat-api';
import { withoutProviders } from '../../../packages/providers/test/support/environment';
import { startServer } from '../../../packages/providers/test/support/server';

export default async function setup() {
  const server = await startServer(chatApi, [
    { calls: [{ name: 'search_docs', args: { query: 'leave' } }] },
    { text: 'See the page Annual leave.' },
  ]);
  return {
    env: { ...withoutProviders(), OPENAI_API_KEY: 'test', OPENAI_BASE_URL: server.url },
    close: server.close,
  };
}

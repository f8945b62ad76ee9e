import { chatApi } from '../../../packages/providers/test/support/chat-api';
import { withoutProviders } from '../../../packages/providers/test/support/environment';
import { startServer } from '../../../packages/providers/test/support/server';

const call = (name, args) => ({ calls: [{ name, args }] });

export default async function setup() {
  const find = call('find_order', { id: 'A-1' });
  const answer = { text: 'Order A-1 is a kettle.' };
  const server = await startServer(chatApi, [
    ...[find, answer],
    ...[find, call('final_answer', { action: 'refund', euros: 49 })],
    ...[find, answer, call('refund', { id: 'A-1', euros: 49 })],
    { text: 'Your refund is on its way.' },
  ]);
  return {
    env: { ...withoutProviders(), OPENAI_API_KEY: 'test', OPENAI_BASE_URL: server.url },
    close: server.close,
  };
}

import type { Model, ModelReply, ModelRequest } from 'toolwright/agent';
import { textOf } from '../shared/narrate';

/** A scripted model. It goes by the request alone, so it works across a restart, as a real one does. */
export const standIn: Model = { generate: async (request) => reply(request) };

function reply({ messages }: ModelRequest): ModelReply {
  const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
  const [question = ''] = turn.map(textOf);
  const [order, refund] = turn.filter((message) => message.role === 'tool');
  const [orderId] = /A-\d+/.exec(question) ?? [];

  if (!orderId) return { text: 'Which order is this about?' };
  if (!order) return { toolCalls: [{ name: 'find_order', arguments: { orderId } }] };
  if (order.isError) return { text: `I could not find order ${orderId}.` };
  if (refund)
    return { text: refund.isError ? 'I am sorry, I cannot refund that.' : textOf(refund) };

  const { refundableCents: cents } = JSON.parse(textOf(order)) as { refundableCents: number };
  if (cents === 0) return { text: `Order ${orderId} has already been refunded.` };
  return { toolCalls: [{ name: 'refund_order', arguments: { orderId, cents, cause: 'damaged' } }] };
}

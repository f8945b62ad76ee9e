import type { Message } from 'toolwright';
import type { Model, ModelReply, ModelRequest } from 'toolwright/agent';
import { textOf } from '../shared/narrate';
import type { Refund, Shop } from './shop';

/** A scripted model. It goes by the request alone, so it works across a restart, as a real one does. */
export const standIn: Model = { generate: async (request) => reply(request) };

const euros = (cents: number) => `€${(cents / 100).toFixed(2)}`;
const call = (name: string, args = {}) => ({ toolCalls: [{ name, arguments: args }] });
/** A result's JSON is its last line. A note of a reviewer's edit may stand before it. */
const valueOf = <T>(result: Message) => JSON.parse(textOf(result).split('\n').at(-1) ?? '') as T;

function reply({ messages, tools }: ModelRequest): ModelReply {
  const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
  const [said = ''] = turn.map(textOf);
  const results = turn.filter((message) => message.role === 'tool');

  if (tools.some(({ name }) => name === 'list_refunds')) return report(results);
  if (/\b(all|total)\b.*refunds/i.test(said)) return { text: 'I can only see your own orders.' };
  if (results.some(({ isError }) => isError)) return { text: 'I am sorry, I cannot refund that.' };
  if (!/refund|money|broke|leak/i.test(said)) {
    return { text: `My script has no answer to “${said}”. Try asking for a refund.` };
  }
  return refund(said, results);
}

function report([listed]: Message[]): ModelReply {
  if (!listed) return call('list_refunds');
  const { refunds } = valueOf<{ refunds: Refund[] }>(listed);
  const total = refunds.reduce((sum, { cents }) => sum + cents, 0);
  return { text: `Refunds so far: ${refunds.length}, for ${euros(total)} in all.` };
}

function refund(said: string, [listed, ...later]: Message[]): ModelReply {
  if (!listed) return { text: 'Let me look at your orders.', ...call('list_orders') };
  const { orders } = valueOf<{ orders: ReturnType<Shop['orders']> }>(listed);
  const last = later.at(-1);
  const { choice = said, refundedCents } = last
    ? valueOf<{ choice?: string; refundedCents?: number }>(last)
    : {};
  if (refundedCents) return { text: `Done: ${euros(refundedCents)} is on its way back to you.` };

  const order = orders.find(({ orderId }) => choice.includes(orderId));
  if (!order) {
    const choices = orders.map(({ item, orderId }) => `${item} (${orderId})`);
    return call('ask_customer', { question: 'Which order is this about?', choices });
  }
  const { orderId, refundableCents: cents } = order;
  if (cents === 0) return { text: `Order ${orderId} has already been refunded.` };
  return call('refund_order', { orderId, cents, cause: 'damaged' });
}

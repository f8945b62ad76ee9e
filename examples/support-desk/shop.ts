import { join } from 'node:path';
import { Ledger } from './ledger';

export interface Refund {
  orderId: string;
  cents: number;
  cause: string;
}

const ORDERS = [
  { id: 'A-1001', customerId: 'ada', item: 'Kettle', paidCents: 4900 },
  { id: 'A-1002', customerId: 'ada', item: 'Descaler', paidCents: 650 },
  { id: 'A-2001', customerId: 'bo', item: 'Toaster', paidCents: 3500 },
];

/** Stands in for your order system. */
export class Shop {
  readonly #refunds: Ledger<Refund>;

  constructor(folder: string) {
    this.#refunds = new Ledger(join(folder, 'refunds.jsonl'));
  }

  refunds(): Refund[] {
    return this.#refunds.rows();
  }

  orders(customerId: string) {
    const own = ORDERS.filter((order) => order.customerId === customerId);
    return own.map(({ id: orderId, item, paidCents }) => {
      const refunds = this.refunds().filter((refund) => refund.orderId === orderId);
      const refundedCents = refunds.reduce((sum, { cents }) => sum + cents, 0);
      return { orderId, item, refundableCents: paidCents - refundedCents };
    });
  }

  /** Pays, or says why not. */
  async refund(customerId: string, refund: Refund): Promise<{ problem?: string }> {
    const order = this.orders(customerId).find(({ orderId }) => orderId === refund.orderId);
    if (!order) return { problem: `This customer has no order ${refund.orderId}.` };
    if (refund.cents > order.refundableCents) {
      return { problem: `Only ${order.refundableCents} cents of this order can be refunded.` };
    }
    this.#refunds.add(refund);
    return {};
  }
}

import { existsSync, mkdirSync, readFileSync, appendFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Refund {
  orderId: string;
  cents: number;
  cause: string;
}

const ORDERS = [
  { id: 'A-1001', customerId: 'c-17', item: 'Kettle', paidCents: 4900 },
  { id: 'A-1002', customerId: 'c-17', item: 'Descaler', paidCents: 650 },
  { id: 'A-2001', customerId: 'c-42', item: 'Toaster', paidCents: 3500 },
];

/** Stands in for your order system. Its refunds go to a ledger file, so they outlast the process. */
export class Shop {
  readonly #ledger: string;

  constructor(folder: string) {
    mkdirSync(folder, { recursive: true });
    this.#ledger = join(folder, 'refunds.jsonl');
  }

  refunds(): Refund[] {
    if (!existsSync(this.#ledger)) return [];
    const lines = readFileSync(this.#ledger, 'utf8').split('\n').filter(Boolean);
    return lines.map((line) => JSON.parse(line) as Refund);
  }

  order(customerId: string, orderId: string) {
    const order = ORDERS.find((one) => one.id === orderId && one.customerId === customerId);
    if (!order) throw new Error(`This customer has no order ${orderId}.`);
    const refunds = this.refunds().filter((refund) => refund.orderId === orderId);
    const refundedCents = refunds.reduce((sum, { cents }) => sum + cents, 0);
    return { orderId, item: order.item, refundableCents: order.paidCents - refundedCents };
  }

  refund(customerId: string, refund: Refund): void {
    const { refundableCents } = this.order(customerId, refund.orderId);
    if (refund.cents > refundableCents) {
      throw new Error(`Only ${refundableCents} cents of this order can be refunded.`);
    }
    appendFileSync(this.#ledger, `${JSON.stringify(refund)}\n`);
  }
}

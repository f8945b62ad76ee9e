import { IsIn, IsInt, Matches, Min } from 'class-validator';
import { Describe, MergeContext, RequireApproval, Tool, ToolContext } from 'toolwright';
import type { Shop } from './shop';

/** Comes from the application's session, never from the model. */
export interface Session {
  customerId: string;
}

export class OrderQuery {
  @Matches(/^A-\d{4}$/)
  @Describe('Such as A-1234.')
  orderId!: string;
}

export class RefundRequest extends OrderQuery {
  @IsInt()
  @Min(1)
  cents!: number;

  @IsIn(['damaged', 'late', 'unwanted'])
  cause!: string;
}

export class OrderTools {
  constructor(private readonly shop: Shop) {}

  @Tool({ description: "Looks up one of the customer's orders.", params: OrderQuery })
  findOrder({ orderId }: OrderQuery, @MergeContext() ctx: ToolContext<Session>) {
    return this.shop.order(ctx.deps.customerId, orderId);
  }

  @Tool({ description: 'Pays back all or part of an order.', params: RefundRequest })
  @RequireApproval()
  refundOrder(request: RefundRequest, @MergeContext() ctx: ToolContext<Session>) {
    this.shop.refund(ctx.deps.customerId, request);
    return `${request.cents} cents of order ${request.orderId} were refunded.`;
  }
}

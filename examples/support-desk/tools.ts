import { IsArray, IsIn, IsInt, IsString, Matches, MaxLength, Min } from 'class-validator';
import {
  Allow,
  Describe,
  External,
  MergeContext,
  RequireApproval,
  Tool,
  ToolContext,
  toolReturn,
} from 'toolwright';
import type { Shop } from './shop';
import { isCustomer, isReviewer, type User } from './users';

export class RefundRequest {
  @Matches(/^A-\d{4}$/)
  @Describe('Such as A-1234.')
  orderId!: string;

  @IsInt()
  @Min(1)
  cents!: number;

  @IsIn(['damaged', 'late', 'unwanted'])
  cause!: string;
}

export class Question {
  @IsString()
  question!: string;

  @IsArray()
  @IsString({ each: true })
  choices!: string[];
}

export class Answer {
  @IsString()
  @MaxLength(200)
  choice!: string;
}

@Allow(isCustomer)
export class CustomerTools {
  constructor(private readonly shop: Shop) {}

  @Tool({ description: "Lists the customer's orders." })
  listOrders(@MergeContext() ctx: ToolContext<User>) {
    return { orders: this.shop.orders(ctx.deps.id) };
  }

  @Tool({ description: 'Pays back all or part of an order.', params: RefundRequest })
  @RequireApproval()
  async refundOrder(request: RefundRequest, @MergeContext() ctx: ToolContext<User>) {
    const { problem } = await this.shop.refund(ctx.deps.id, request);
    // A page is shown the words of an error that is returned, and not of one that is thrown.
    if (problem) return toolReturn({ error: { code: 'not_refundable', message: problem } });
    return { orderId: request.orderId, refundedCents: request.cents };
  }
}

/** The page answers it, so it has no `run`. */
@Tool({ description: 'Asks the customer to choose.', params: Question, returns: Answer })
@External()
@Allow(isCustomer)
export class AskCustomer {}

@Allow(isReviewer)
export class StaffTools {
  constructor(private readonly shop: Shop) {}

  @Tool({ description: 'Lists the refunds that were paid, to all customers.' })
  listRefunds() {
    return { refunds: this.shop.refunds() };
  }
}

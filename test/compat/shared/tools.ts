// The tools of the main job, written as an existing application would write them.
import 'reflect-metadata';
import { Exclude, Transform, Type } from 'class-transformer';
import { IsInt, IsNumber, IsOptional, IsString, Min, ValidateNested } from 'class-validator';
import { MergeContext, PromptPosition, Tool, ToolContext } from 'toolwright';

export class Line {
  @IsString() sku!: string;
  @IsInt() @Min(1) quantity!: number;
}

export class Payment {
  @Transform(({ value }) => value * 100) @IsNumber() amount!: number;
  @ValidateNested({ each: true }) @Type(() => Line) lines!: Line[];
  @IsOptional() @IsString() note?: string;
}

class Payer {
  @Exclude() passwordHash = 'hash-of-the-password';
  constructor(public name: string) {}
}

@Tool({ name: 'pay', description: 'Pays for an order.', params: Payment })
@PromptPosition('system_msg_prompt', null)
export class Pay {
  run(payment: Payment, @MergeContext() ctx: ToolContext<{ user: string }>) {
    return {
      cents: payment.amount,
      instances: payment instanceof Payment && payment.lines.every((line) => line instanceof Line),
      payer: new Payer(ctx.deps.user),
    };
  }

  formatToPrompt() {
    return 'Amounts are in euros.';
  }
}

import { Injectable, Module } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { IsNotEmpty, IsOptional } from 'class-validator';
import { Tool } from 'toolwright';
import { ToolwrightModule } from 'toolwright/nest';
import { Pay } from './tools';

export class OpenTicket {
  @ApiProperty({ description: 'One line.', example: 'It leaks' })
  @IsNotEmpty()
  title!: string;

  @ApiPropertyOptional({ enum: ['low', 'high'] })
  @IsOptional()
  priority?: string;

  @ApiPropertyOptional({ readOnly: true })
  @IsOptional()
  internal?: string;
}

@Injectable()
export class Store {
  save(title: string) {
    return { id: 1, title };
  }
}

@Injectable()
export class Tickets {
  constructor(private readonly store: Store) {}

  @Tool({ name: 'open_ticket', description: 'Opens a ticket.', params: OpenTicket })
  open(ticket: OpenTicket) {
    return this.store.save(ticket.title);
  }
}

@Module({ providers: [Store, Tickets, Pay] })
class ShopModule {}

@Module({ imports: [ShopModule, ToolwrightModule.forRoot({ discover: true })] })
export class AppModule {}

import { BadRequestException, HttpException, NotFoundException } from '@nestjs/common';
import { defineTool, ToolRegistry } from 'toolwright';

it.each([
  [new BadRequestException(['qty too high', 'no such sku']), 'qty too high; no such sku'],
  [new NotFoundException('No order 7'), 'No order 7'],
  [new BadRequestException({ message: 'Invalid', qty: 'high' }), 'Invalid; {"qty":"high"}'],
  [new NotFoundException(), 'Not Found'],
  [new HttpException({ code: 'SOLD_OUT' }, 409), '{"code":"SOLD_OUT"}'],
])('shows the model what %s tells a client', async (error, text) => {
  const run = () => Promise.reject(error);
  const registry = new ToolRegistry().register(defineTool({ name: 'buy', description: '', run }));
  expect((await registry.call({ name: 'buy' })).resultForLlm).toBe(`Error: ${text}`);
});

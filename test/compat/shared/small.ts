// One tool and a registry, with no optional peer.
import { Tool, ToolRegistry } from 'toolwright';

const params = {
  type: 'object',
  properties: { day: { type: 'string', format: 'date' }, nights: { type: 'integer', default: 1 } },
  required: ['day'],
} as const;

@Tool({ name: 'book', description: 'Books a room.', params })
class Book {
  run(booking: unknown) {
    return booking;
  }
}

export async function smallJob() {
  const registry = new ToolRegistry().register(Book);
  const book = async (day: string) =>
    (await registry.call({ name: 'book', arguments: { day } })).resultForLlm;
  return [await book('2027-01-31'), await book('2027-02-31')];
}

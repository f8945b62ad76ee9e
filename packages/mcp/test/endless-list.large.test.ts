import { fromMcp } from 'toolwright/mcp';
import { foreignClient } from './foreign-server';
import { ERAS } from './support';

it.each(ERAS)('refuses a list that never ends, from a %s server', async (era) => {
  const list = (cursor = 0) => ({ tools: [], nextCursor: String(Number(cursor) + 1) });
  const { client } = await foreignClient(era, { list });
  await expect(fromMcp(client)).rejects.toThrow('does not end');
});

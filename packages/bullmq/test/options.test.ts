import { PromptPosition, Tool, ToolDefinitionError, ToolRegistry } from 'toolwright';
import { remoteTools, serveTools } from 'toolwright/bullmq';

// Each of these is refused before any connection is made.
const connection = { path: '/nonexistent/redis.sock' };

test('a tool with formatToPrompt is refused, with the reason and the fix', () => {
  @Tool({ description: 'Keeps notes.' })
  @PromptPosition('system_msg_prompt', null)
  class Notes {
    run() {}
    formatToPrompt() {}
  }
  const serve = () => serveTools(new ToolRegistry().register(Notes), { connection });
  expect(serve).toThrow(ToolDefinitionError);
  expect(serve).toThrow(/^Notes: .*formatToPrompt.*live state.*registry\.select/);
});

test.each([
  [undefined, /connection must be/],
  [{ connection: '' }, /connection must be/],
  [{ connection: { isCluster: true } }, /Cluster is not supported/],
  [{ connection: { ...connection, keyPrefix: 'app:' } }, /prefix option/],
  [{ connection, queue: 'a:b' }, /no colon/],
  [{ connection, leaseMs: 5 }, /leaseMs must be/],
  [{ connection, deps: { user: 1 } }, /deps must be a function/],
])('both sides refuse the options %j', async (options, message) => {
  expect(() => serveTools(new ToolRegistry(), options)).toThrow(message);
  await expect(remoteTools(options)).rejects.toThrow(message);
});

test('each side checks its own options', async () => {
  expect(() => serveTools([], { connection })).toThrow(/takes a ToolRegistry/);
  expect(() => serveTools(new ToolRegistry(), { connection, concurrency: 0 })).toThrow(RangeError);
  await expect(remoteTools({ connection, unavailableAfterMs: NaN })).rejects.toThrow(RangeError);
  await expect(remoteTools({ connection, queueTimeoutMs: -1 })).rejects.toThrow(RangeError);
});

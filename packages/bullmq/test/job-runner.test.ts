import { ToolRegistry } from 'toolwright';
import { JobRunner } from '../src/job-runner';
import { Slots } from '../src/slots';

test.each([
  ['BullMQ asks while it waits', () => {}],
  ['BullMQ asks only once it has stopped waiting', (runner) => runner.idle()],
  [
    'a slot comes free because the worker is closing',
    (runner, slots) => (runner.cancelAll(), slots.release(1)),
  ],
])('a job with no slot goes back unclaimed when %s', async (_, meanwhile) => {
  const link = { run: jest.fn() };
  const slots = new Slots(1, () => {});
  await slots.take();
  const runner = new JobRunner(link, slots, new ToolRegistry(), undefined);
  const job = { v: 1, id: 'me-1', caller: 'me', call: { name: 'add', arguments: {} } };

  runner.start(job);
  await meanwhile(runner, slots);
  expect(await runner.finish(job)).toBe(false);
  expect(link.run).not.toHaveBeenCalled();
});

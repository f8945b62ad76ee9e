import { Slots } from '../src/slots';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

async function jobLimitsAfter(size, toolTimes) {
  const limits = [];
  const slots = new Slots(size, (limit) => limits.push(limit));
  for (const ms of toolTimes) {
    await slots.take();
    slots.release(ms);
  }
  return limits;
}

test('quick tools raise the job limit to double at most, and slow ones bring it back', async () => {
  expect(await jobLimitsAfter(2, [1, 1, 1, 500, 500, 500])).toEqual([3, 4, 4, 3, 2, 2]);
});

test('a freed slot goes to the job that has waited longest, and to it alone', async () => {
  const slots = new Slots(1, () => {});
  const takes = [slots.take(), slots.take(), slots.take()];
  slots.release(1);
  jest.runAllTimers();
  expect(await Promise.all(takes)).toEqual([true, true, false]);
});

test('a job that gives up ends the fetching ahead, and holds no slot', async () => {
  const setJobLimit = jest.fn();
  const slots = new Slots(1, setJobLimit);
  await slots.take();
  slots.release(1);
  await slots.take();
  const late = slots.take();
  jest.runAllTimers();
  expect(await late).toBe(false);
  expect(setJobLimit.mock.calls).toEqual([[2], [1]]);

  slots.release(500);
  expect(await slots.take()).toBe(true);
});

import fs from 'node:fs/promises';
import { join } from 'node:path';
import { FileLease } from '../src/file/file-lease';
import { scratch } from './support/places';

afterEach(() => jest.restoreAllMocks());

test('a waiter that saw a rival give way does not remove the lock that it has taken since', async () => {
  const folder = join(scratch(), 'lock');
  const [rival, waiter] = [new FileLease(folder, 15_000), new FileLease(folder, 15_000)];
  await rival.tryTake();
  const { stat } = fs;
  // The rival's file is listed, is gone when it is looked at, and is back before the next step.
  jest.spyOn(fs, 'stat').mockImplementationOnce(async (path) => {
    await rival.release();
    return stat(path).finally(() => rival.tryTake());
  });
  expect([await waiter.tryTake(), await rival.renew()]).toEqual([false, true]);
});

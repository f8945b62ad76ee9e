import { describeProcesses } from './support/describe-processes';
import { desk, recordsOf, resultsOf } from './support/desk';
import { newDirectory, open } from './support/places';

const { start } = describeProcesses(newDirectory);

test('when the disk takes no more, the caller gets the cause and the unsaved call does not run', async () => {
  const place = newDirectory();
  // The system itself cuts the write short, at a limit on the size of files.
  const limited = ['sh', '-c', 'ulimit -f 64; exec "$@"', 'sh'];
  const ending = await start('fill', place, { size: 100_000 }, limited).ended;
  expect(ending).toEqual({ state: 'failed', code: 'EFBIG', ran: ['look_up A'] });

  const { memory } = open(place);
  expect((await desk(memory, ['Back']).brain.run('Go', { conversationId: 'c' })).output).toBe(
    'Back',
  );
  expect(resultsOf(await recordsOf(memory, 'c'))).toEqual({ look_up_A: 'look_up A done' });
});

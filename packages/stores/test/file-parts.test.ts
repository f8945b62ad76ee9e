import { cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { userMessage } from 'toolwright';
import { Brain, ChatLLM, DCChains, ParallelChains } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import { describeGrowth } from './support/describe-growth';
import {
  approve,
  call,
  calls,
  desk,
  deskChain,
  deskTools,
  recordsOf,
  resultsOf,
} from './support/desk';
import { copyOfVersion1, fileOf } from './support/files';
import { newDirectory, open } from './support/places';

const bytesIn = (place) => statSync(fileOf(place, 'c')).size;
describeGrowth(() => ({ ...newDirectory(), fsync: false }), bytesIn, { approvals: 15, times: 2.5 });

function copyOf(fixture) {
  const place = newDirectory();
  cpSync(join(__dirname, 'fixtures', fixture), place.directory, { recursive: true });
  return place;
}

test.each([
  ['as it was written', (text) => text],
  [
    'saved with a BOM and spaces',
    (text) => `\ufeff\r\n${text.replace('"version":1', '"version" : 1')}`,
  ],
])('a file of version 1, %s, becomes version 2 with its first part', async (_, resave) => {
  const place = copyOfVersion1();
  const path = fileOf(place, 'finished');
  const original = resave(readFileSync(path, 'utf8'));
  writeFileSync(path, original);
  const { memory } = open(place);
  const before = await memory.recall('Finished');
  await memory.commitMessage('Finished', userMessage('Small'));
  expect(readFileSync(path, 'utf8').startsWith(original)).toBe(true);

  const { brain } = desk(memory, [calls(call('look_up', 'Z')), 'Found'], () => 'z'.repeat(9000));
  await brain.run('Large', { conversationId: 'Finished' });
  const raised = original.replace(/("version" ?: ?)1/, (_, name) => `${name}2`);
  expect(readFileSync(path, 'utf8').startsWith(raised)).toBe(true);
  const after = await open(place).memory.recall('Finished');
  expect(after.slice(0, 2)).toEqual(before);
  expect(after[3].intermediateTrace.records[1].content).toBe('z'.repeat(9000));
});

describe.each(['v1-pauses', 'v2'])('the pauses of %s', (fixture) => {
  test('one under a planner and a container resumes, a call at a time', async () => {
    const { memory } = open(copyOf(fixture));
    const ran = [];
    const note = (what) => void ran.push(what);
    const chains = ['left', 'right'].map((name) => deskChain(name, scriptedModel(['Done']), note));
    const chain = new DCChains({
      name: 'planner',
      llm: new ChatLLM({ model: scriptedModel(['All done']) }),
      tools: deskTools(note),
      chains: [new ParallelChains({ name: 'both', chains })],
    });
    const resume = (id) =>
      new Brain({ memory, chain }).resume({ conversationId: 'nested', decisions: approve(id) });
    expect((await resume('refund_R')).pending).toMatchObject([{ callId: 'refund_L' }]);
    expect([(await resume('refund_L')).output, ran]).toEqual([
      'All done',
      ['refund R', 'refund L'],
    ]);
    expect(resultsOf(await recordsOf(memory, 'nested')).look_up_L).toBe('L'.repeat(5000));
  });

  test('one whose process was killed as a new turn was stored is closed', async () => {
    const { brain, ran } = desk(open(copyOf(fixture)).memory, []);
    const resuming = brain.resume({ conversationId: 'cancelled', decisions: approve('refund_A') });
    await expect(resuming).rejects.toMatchObject({ code: 'nothing_pending' });
    expect([await brain.pending('cancelled'), ran]).toEqual([[], []]);
  });

  test('one of a message that was sent again, after a later turn, resumes', async () => {
    const { brain, ran } = desk(open(copyOf(fixture)).memory, ['Done']);
    await brain.resume({ conversationId: 'again', decisions: approve('refund_A') });
    expect(ran).toEqual(['refund A']);
  });
});

test.each([
  ['is gone', () => ''],
  ['names itself', (_, key) => `{"type":"part","key":"${key}","value":["~~${key}"]}`],
])('a part that %s is damage, named by its line', async (_, change) => {
  const place = copyOf('v2');
  const path = fileOf(place, 'nested');
  const part = /\{"type":"part","key":"([\w-]+)","value":"L+"\}/;
  writeFileSync(path, readFileSync(path, 'utf8').replace(part, change));
  await expect(open(place).memory.recall('nested')).rejects.toMatchObject({
    code: 'damaged',
    message: expect.stringMatching(/damaged at line \d+\. It needs the part/),
  });
});

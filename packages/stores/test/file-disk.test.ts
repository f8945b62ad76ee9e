import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { userMessage } from 'toolwright';
import { FileMemory } from 'toolwright/file';
import { newHolder } from '../src/shared/holder';
import { call, calls, desk, recordsOf } from './support/desk';
import { copyOfVersion1, fileOf, stateOf } from './support/files';
import { newDirectory, open, scratch } from './support/places';

afterEach(() => jest.restoreAllMocks());

async function fileHandlePrototype() {
  const file = await fs.promises.open(__filename);
  await file.close();
  return Object.getPrototypeOf(file);
}

function leaveLock(place, prefix, holder) {
  const folder = `${fileOf(place, prefix)}.run-lock`;
  fs.mkdirSync(folder);
  const file = join(folder, `${holder}.600000`);
  fs.writeFileSync(file, '');
  return file;
}

const ELSEWHERE = `${'0'.repeat(32)}-1-1-ab`;

test('reading creates no folder', async () => {
  const place = newDirectory();
  const { memory } = open(place);
  const found = [memory.listConversations(), memory.recall('c'), memory.loadPause('c')];
  expect(await Promise.all(found)).toEqual([[], [], undefined]);
  expect(fs.existsSync(place.directory)).toBe(false);
});

test("reading leaves a torn line, a dead run's steps and its lock as they are", async () => {
  const place = copyOfVersion1();
  fs.appendFileSync(fileOf(place, 'crashed'), '{"type":"st');
  fs.utimesSync(leaveLock(place, 'crashed', ELSEWHERE), 0, 0);
  const before = stateOf(place.directory);

  const { memory } = open(place);
  for (const { id } of await memory.listConversations()) await memory.loadPause(id);
  expect(await recordsOf(memory, 'crashed')).toHaveLength(4);
  expect(stateOf(place.directory)).toEqual(before);
});

test('a holder on another machine keeps the lock until its own lease runs out', async () => {
  const place = copyOfVersion1();
  const file = leaveLock(place, 'crashed', ELSEWHERE);
  const aMinuteAgo = new Date(Date.now() - 60_000);
  fs.utimesSync(file, aMinuteAgo, aMinuteAgo);
  const { memory } = open(place);
  await expect(memory.lock('crashed', { signal: AbortSignal.timeout(200) })).rejects.toThrow();
  fs.utimesSync(file, 0, 0);
  await (
    await memory.lock('crashed')
  )();
  expect(fs.existsSync(dirname(file))).toBe(false);
});

(process.platform === 'linux' ? test : test.skip)(
  'a dead holder whose process id has been used again does not keep the lock',
  async () => {
    const place = copyOfVersion1();
    const [machine, pid] = newHolder().split('-');
    const file = leaveLock(place, 'crashed', `${machine}-${pid}-1-ab`);
    await (
      await open(place).memory.lock('crashed')
    )();
    expect(fs.existsSync(file)).toBe(false);
  },
);

test('any id gives one short, private file inside the folder, and no lock is left', async () => {
  const root = scratch();
  const { memory } = open({ directory: join(root, 'a', 'store') });
  const ids = [
    '../x',
    '../../x',
    join(root, 'x'),
    'CON',
    'con',
    '語'.repeat(1000),
    'x'.repeat(1000),
  ];
  for (const conversationId of ids) await desk(memory, ['Hi']).brain.run('Hi', { conversationId });

  const names = fs.readdirSync(root, { recursive: true }).slice(2);
  expect(new Set(names).size).toBe(ids.length);
  for (const name of names) {
    expect(name).toMatch(/^a.store.[a-z0-9-]{32,73}\.jsonl$/);
    if (process.platform !== 'win32') expect(fs.statSync(join(root, name)).mode & 0o77).toBe(0);
  }
});

test('a write reads and writes as many bytes at 10,000 messages as at 100', async () => {
  const prototype = await fileHandlePrototype();
  const message = (n) => ({ ...userMessage('Hello'), id: `m${n + 100_000}` });
  const bytesAt = async (count) => {
    const place = newDirectory();
    const [memory, other] = [open(place).memory, open(place).memory];
    await memory.commitMessage('c', message(0));
    const lines = Array.from({ length: count }, (_, n) => ({
      type: 'message',
      message: message(n),
      at: 1,
    }));
    fs.appendFileSync(
      fileOf(place, 'c'),
      lines.map((line) => `${JSON.stringify(line)}\n`).join(''),
    );
    for (const store of [memory, other]) await store.recall('c', { maxChars: 1 });

    const [reads, writes] = [jest.spyOn(prototype, 'read'), jest.spyOn(prototype, 'appendFile')];
    const unlock = await memory.lock('c');
    await memory.saveStep('c', message(0).id, message(-1));
    await other.commitMessage('c', message(-2));
    await memory.updateMessageTrace('c', message(0).id, message(0).intermediateTrace);
    await memory.savePause('c', { id: 'p' });
    await memory.claimPause('c', (await memory.loadPause('c')).id);
    await memory.recall('c', { maxChars: 50 });
    await unlock();
    const bytes = {
      read: reads.mock.calls.reduce((sum, [, , length]) => sum + length, 0),
      written: writes.mock.calls.reduce((sum, [text]) => sum + text.length, 0),
    };
    jest.restoreAllMocks();
    return bytes;
  };
  const small = await bytesAt(100);
  expect(Math.min(small.read, small.written)).toBeGreaterThan(0);
  expect(await bytesAt(10_000)).toEqual(small);
});

test('a write that the disk fails to keep is taken back, and its tool does not run', async () => {
  const place = newDirectory();
  const full = Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
  const sync = jest.spyOn(await fileHandlePrototype(), 'datasync');
  const fillThenCall = () => (sync.mockRejectedValue(full), calls(call('look_up', 'A')));
  const { brain, ran } = desk(open(place).memory, [fillThenCall]);

  expect(await brain.run('Go', { conversationId: 'c' })).toMatchObject({
    state: 'failed',
    error: full,
  });
  await expect(brain.run('Again', { conversationId: 'c' })).rejects.toBe(full);
  expect(ran).toEqual([]);
  expect(await open(place).memory.recall('c')).toMatchObject([
    { intermediateTrace: { records: [] } },
  ]);
});

test('fsync: false does not wait for the disk', async () => {
  const sync = jest.spyOn(await fileHandlePrototype(), 'datasync');
  await open({ ...newDirectory(), fsync: false }).memory.commitMessage('c', userMessage('Hi'));
  expect(sync).not.toHaveBeenCalled();
});

test('a folder that cannot be made gives the cause', async () => {
  const root = scratch();
  fs.writeFileSync(join(root, 'file'), '');
  fs.symlinkSync(join(root, 'nowhere'), join(root, 'link'));
  for (const name of ['file', 'link']) {
    const { memory } = open({ directory: join(root, name) });
    await expect(memory.commitMessage('c', userMessage('Hi'))).rejects.toThrow(join(root, name));
  }
});

test('bad options are refused', () => {
  for (const options of [undefined, 'data', {}, { directory: '' }]) {
    expect(() => new FileMemory(options)).toThrow('FileMemory needs { directory }');
  }
  for (const leaseMs of [0, NaN, Infinity, '500']) {
    expect(() => new FileMemory({ directory: 'data', leaseMs })).toThrow('leaseMs must be');
  }
});

import { appendFileSync, copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { userMessage } from 'toolwright';
import { StoreError } from 'toolwright/file';
import { describeVersion1 } from './support/describe-version-1';
import { desk } from './support/desk';
import { copyOfVersion1, fileOf } from './support/files';
import { open } from './support/places';

describe('format version 1', () => describeVersion1(copyOfVersion1));

let place, path, text, original;
const reload = () => open(place).memory;
const withLine = (line, change) =>
  text
    .split('\n')
    .map((one, at) => (at + 1 === line ? change(one) : one))
    .join('\n');

beforeEach(async () => {
  place = copyOfVersion1();
  path = fileOf(place, 'finished');
  text = readFileSync(path, 'utf8');
  original = await reload().recall('Finished');
});

async function expectToOpenAndGrow(memory, expected) {
  expect(await memory.recall('Finished')).toEqual(expected);
  expect(await memory.listConversations()).toHaveLength(4);
  const added = [userMessage('more'), userMessage('and more')];
  for (const message of added) await memory.commitMessage('Finished', message);
  expect(await memory.recall('Finished')).toEqual([...expected, ...added]);
  expect(await reload().recall('Finished')).toEqual([...expected, ...added]);
}

test.each([
  ['a BOM', () => `\ufeff${text}`],
  ['CRLF', () => text.replaceAll('\n', '\r\n')],
  ['a BOM, CRLF and no last line end', () => `\ufeff${text.trim().replaceAll('\n', '\r\n')}`],
  ['blank lines', () => `\n${text.replaceAll('\n', ' \n\n')}  `],
  ['a torn last line', () => `${text}{"type":"message","mess`],
  ['a last line torn inside a character', () => Buffer.from(`${text}{"type":"🙂`).subarray(0, -2)],
  ['zeros from a power cut', () => `${text}\0\0\0\0`],
])('a file with %s opens and grows, even in a store that had read it before', async (_, resave) => {
  const memory = reload();
  await memory.recall('Finished');
  writeFileSync(path, resave());
  await expectToOpenAndGrow(memory, original);
});

test.each(['', '{"form', '{"format":"toolwright-conversation","vers'])(
  'a file whose first write stopped at %j is an empty conversation',
  async (start) => {
    writeFileSync(path, start);
    const memory = reload();
    expect(await memory.recall('Finished')).toEqual([]);
    expect(await memory.listConversations()).toHaveLength(3);
    await memory.commitMessage('Finished', original[0]);
    await expectToOpenAndGrow(memory, [original[0]]);
  },
);

test.each([
  ['broken JSON', 3, () => withLine(3, (line) => line.slice(0, 50))],
  ['an unknown entry', 3, () => withLine(3, () => '{"type":"note"}')],
  ['a value that is no entry', 3, () => withLine(3, () => 'null')],
  ['a message with no role', 2, () => withLine(2, (line) => line.replace('"role"', '"rule"'))],
  ['a view that is no view', 2, () => text.replace('"spanIds":[]', '"spanIds":7')],
  ['a step whose message is gone', 3, () => withLine(2, () => '')],
  ['a claim on another pause', 8, () => text.replace('"checkpointId":"', '$&0')],
  ['a whole last line that is broken', 13, () => `${text}{"type":"mess\n`],
  ['a note typed at its end', 13, () => `${text}remember this`],
  ['no header', 1, () => text.slice(text.indexOf('\n') + 1)],
  ['old Mac line ends', 1, () => text.replaceAll('\n', '\r')],
  ['UTF-16', 1, () => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['Latin-1', 12, () => Buffer.from(text.replace('🙂', 'é'), 'latin1')],
  ["another conversation's lines", 1, () => readFileSync(fileOf(place, 'crashed'))],
])('a file with %s is refused at line %d, and left as it is', async (_, line, damage) => {
  const memory = reload();
  await memory.recall('Finished');
  const damaged = Buffer.from(damage());
  writeFileSync(path, damaged);

  const { brain, model } = desk(memory, ['unused']);
  for (const attempt of [
    () => memory.commitMessage('Finished', userMessage('more')),
    () => memory.recall('Finished'),
    () => brain.run('Go', { conversationId: 'Finished' }),
  ]) {
    const error = await attempt().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(StoreError);
    expect(error.code).toBe('damaged');
    expect(error.message).toContain(`${path} is damaged at line ${line}.`);
  }
  expect(readFileSync(path).equals(damaged)).toBe(true);
  expect(model.requests).toEqual([]);

  writeFileSync(path, text);
  expect((await brain.run('Mended', { conversationId: 'Finished' })).state).toBe('succeeded');
});

test('a damaged conversation can be deleted, and the others go on', async () => {
  appendFileSync(path, 'damage\n');
  expect(await reload().recall('no trace')).toHaveLength(1);
  expect(await reload().listConversations()).toHaveLength(4);
  expect(await reload().deleteConversation('Finished')).toBe(true);
  expect(await reload().recall('Finished')).toEqual([]);
});

test('a newer format is refused, for reading and writing', async () => {
  const newer = text.replace('"version":1', '"version":3');
  writeFileSync(path, newer);
  const refusal = {
    code: 'newer_format',
    message: expect.stringMatching(/version 3.*up to 2.*Upgrade/),
  };
  await expect(reload().recall('Finished')).rejects.toMatchObject(refusal);
  await expect(reload().listConversations()).rejects.toMatchObject(refusal);
  await expect(reload().commitMessage('Finished', userMessage('x'))).rejects.toMatchObject(refusal);
  await expect(reload().deleteConversation('Finished')).rejects.toMatchObject(refusal);
  expect(readFileSync(path, 'utf8')).toBe(newer);
});

test('other files in the folder are passed over', async () => {
  copyFileSync(path, path.replace('.jsonl', ' (copy).jsonl'));
  copyFileSync(path, path.replace('finished-', 'backup-'));
  writeFileSync(join(place.directory, 'notes.jsonl'), 'mine');
  expect(await reload().listConversations()).toHaveLength(4);
});

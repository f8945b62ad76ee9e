import { toolReturn, userMessage } from 'toolwright';
import { Brain, InMemoryMemory } from 'toolwright/agent';
import { scripted } from './helpers';

const pdf = (data) => ({ type: 'file', mediaType: 'application/pdf', data, name: 'bill.pdf' });

it.each([
  'data:application/pdf;base64,JVBERg==',
  'https://example.com/bill.pdf',
  './bill.pdf',
  '%PDF-1.7',
])('refuses a file whose data is %s, before anything is stored', async (data) => {
  const message = /the file "bill.pdf" must be its bytes in base64/;
  const memory = new InMemoryMemory();
  const chain = scripted('c', ['ok']);
  const brain = new Brain({ chain, memory });
  await expect(brain.run([pdf(data)], { conversationId: 'c' })).rejects.toThrow(message);
  await expect(chain.run(userMessage([pdf(data)]))).rejects.toThrow(message);
  expect(await memory.recall('c')).toEqual([]);
  expect(() => toolReturn({ files: [pdf(data)] })).toThrow(message);
});

it('takes base64 that is wrapped or URL-safe', async () => {
  const files = [pdf('JV+/\r\nRg=='), pdf('JV-_')];
  expect((await scripted('c', ['ok']).run(files)).state).toBe('succeeded');
  expect(toolReturn({ files }).files).toEqual(files);
});

it('names the part of an input that is malformed', async () => {
  const input = [{ type: 'text', text: 'Read this.' }, pdf(Buffer.from('%PDF'))];
  await expect(scripted('c', []).run(input)).rejects.toThrow(/^Part 2 of the input.*base64/);
});

import { createIntermediate } from 'toolwright';
import { callTool, createPromptContext } from 'toolwright/testing';
import { runExample, temporaryFolder } from '../../test/support/run-example';
import { Handbook } from './handbook';
import { ReadSection, SearchHandbook } from './tools';

const folder = temporaryFolder({
  'leave.md': '\uFEFF# Holidays\r\nYou get 25 days.\r\n## Sickness\r\nTell your team.',
  'it/laptops.md': '# Setup\n```sh\n# not a heading\n```\nEncrypt the disk.',
});
const handbook = new Handbook(folder);

it('finds the section that matches', async () => {
  const result = await callTool(new SearchHandbook(handbook), { query: 'encrypt' });
  expect(result).toSucceedWith([{ id: 'it/laptops.md#Setup', start: expect.any(String) }]);
});

it('refuses an empty query', async () => {
  expect(await callTool(new SearchHandbook(handbook), { query: '' })).toRejectArgument('query');
});

it('tells the model how to find a section that exists', async () => {
  const result = await callTool(new ReadSection(handbook), { id: '../secrets' });
  expect(result).toFailWith('execution_failed', 'search_handbook');
});

it('reminds the model of what it has read, and why', async () => {
  const tool = new ReadSection(handbook);
  const intermediate = createIntermediate({ input: 'How many days?' });
  expect(tool.formatToPrompt(createPromptContext())).toBeNull();

  const args = { id: 'leave.md#Holidays', toolcall_reason: 'days off' };
  expect(await callTool(tool, args, { intermediate })).toSucceedWith('You get 25 days.');
  const { additionalInfo } = intermediate;
  expect(tool.formatToPrompt(createPromptContext({ additionalInfo }))).toContain(
    'Holidays (days off)',
  );
});

it('answers from the folder that it is given, and says that the model is scripted', async () => {
  const output = await runExample('examples/handbook/main.ts', 'sickness', folder);
  expect(output).toMatch(/scripted model.*Request 3.*Cite what.*Answer: .*"Tell your team."/s);
  expect(await runExample('examples/handbook/main.ts', 'zebra', folder)).toContain(
    'nothing on that',
  );
});

it('searches the manual by default', async () => {
  expect(await runExample('examples/handbook/main.ts')).toMatch(/Answer: From [\w/-]+\.md#/);
});

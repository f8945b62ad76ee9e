import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { defineTool, ToolRegistry, toolReturn } from 'toolwright';
import { Brain, Chain, ChatLLM } from 'toolwright/agent';
import { FileMemory } from 'toolwright/file';
import { scriptedModel } from 'toolwright/testing';
import { expectNoMarkupRan, shows, useBrowser } from '../../packages/cli/test/support/browser';
import { temporaryFolder } from '../../test/support/run-example';
import { Ledger } from './ledger';
import { Shop } from './shop';
import { AskCustomer, CustomerTools } from './tools';
import { findUser } from './users';

const data = temporaryFolder();
const open = useBrowser();
let server;
let url;

async function start(port = '0') {
  const args = ['--import', 'tsx', 'examples/support-desk/main.ts', '--data', data, '--port', port];
  // With no variables, the example finds no real model.
  server = spawn(process.execPath, args, { env: {}, stdio: ['ignore', 'pipe', 'inherit'] });
  url = await new Promise((resolve, reject) => {
    server.stdout.on('data', (text) => /http:\S+/.test(text) && resolve(/http:\S+/.exec(text)[0]));
    server.on('exit', () => reject(new Error('The example ended.')));
  });
}

const stop = () => server.kill('SIGKILL') && once(server, 'exit');
const press = (page, name) => page.getByRole('button', { name }).click();
const refundOn = (page) => page.getByRole('region', { name: 'Refund' });
/** Set SCREENSHOTS to a folder to keep pictures of the story. */
const picture = (page, name) =>
  process.env.SCREENSHOTS && page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });

async function say(page, text) {
  await page.getByLabel('Message').fill(text);
  await press(page, 'Send');
}

async function asReviewer(options) {
  const page = await open(url, options);
  await press(page, 'Sam reviewer');
  await page.getByRole('heading', { name: 'Audit log' }).waitFor();
  return page;
}

/** Leaves in the desk's store a reply that its scripted model would not make. */
function storePause(conversationId, sources, calls) {
  const toolCalls = Object.entries(calls).map(([name, args]) => ({ name, arguments: args }));
  const llm = new ChatLLM({ model: scriptedModel([{ toolCalls }]) });
  return new Brain({
    chain: new Chain({ name: 'support', llm, tools: new ToolRegistry().register(sources) }),
    memory: new FileMemory({ directory: `${data}/conversations` }),
  }).run('Hello.', { conversationId, deps: findUser('ada') });
}

beforeAll(() => start(), 120_000);
afterAll(stop);

it('pays the refund that a reviewer edits after a restart', async () => {
  const ada = await open(url);
  await ada.getByText('a scripted model answers').waitFor();
  await picture(ada, 'welcome');
  await press(ada, 'It came broken');
  await ada.getByRole('heading', { name: 'Which order is this about?' }).waitFor();
  await ada.reload();
  await press(ada, 'Kettle (A-1001)');
  await shows(refundOn(ada), /Waiting for a reviewer.*€49\.00/);

  await ada.reload();
  await shows(refundOn(ada), /Waiting for a reviewer.*€49\.00/);
  expect(await ada.getByRole('button', { name: 'Approve' }).count()).toBe(0);
  await picture(ada, 'waiting');

  await stop();
  await start(new URL(url).port);

  const sam = await asReviewer();
  await sam.getByRole('link', { name: 'Refund of order A-1001' }).click();
  await sam.reload();
  await sam.getByLabel('Amount in euros').fill('-5');
  await press(sam, 'Approve');
  await shows(sam.getByRole('alert'), 'cents');
  await sam.getByLabel('Amount in euros').fill('25');
  await picture(sam, 'refused-edit');
  expect(new Shop(data).refunds()).toEqual([]);

  await press(sam, 'Approve');
  for (const page of [sam, ada]) {
    await shows(refundOn(page), /Paid.*€25\.00/);
    await page.getByText('€25.00 is on its way').waitFor();
  }
  expect(new Shop(data).refunds()).toEqual([{ orderId: 'A-1001', cents: 2500, cause: 'damaged' }]);
  await shows(sam.getByRole('listitem').first(), /refund_order.*ok.*"cents":2500.*decided by sam/);
  await picture(sam, 'paid');

  await press(sam, 'New chat');
  await press(sam, 'Show me all refunds');
  await sam.getByText('Refunds so far: 1, for €25.00').waitFor();
  await say(ada, 'Show me all refunds.');
  await ada.getByText('I can only see your own orders.').waitFor();
}, 180_000);

it('pays nothing that a reviewer denies', async () => {
  const ada = await open(url);
  await press(ada, 'New chat');
  await ada.getByText('How can we help').waitFor();
  await say(ada, 'Refund A-1002.');
  const sam = await asReviewer({ colorScheme: 'dark', viewport: { width: 400, height: 800 } });
  await sam.getByRole('link', { name: 'Refund of order A-1002' }).click();
  await sam.getByRole('button', { name: 'Deny' }).waitFor();
  await picture(sam, 'narrow');
  await press(sam, 'Deny');
  for (const page of [sam, ada]) await shows(refundOn(page), 'Not paid');
  expect(new Shop(data).refunds().map(({ orderId }) => orderId)).not.toContain('A-1002');
});

it('takes an answer and an approval of one reply from two people', async () => {
  await storePause('ada/both', [new CustomerTools(new Shop(data)), AskCustomer], {
    ask_customer: { question: 'To your card?', choices: ['Yes', 'No'] },
    refund_order: { orderId: 'A-1001', cents: 100, cause: 'late' },
  });
  const page = await open(url);
  await page.getByText('a scripted model answers').waitFor();
  await page.goto(`${url}/#ada/both`);
  await Promise.all([page.waitForResponse('**/api/chats/ada'), press(page, 'Yes')]);

  const sam = await asReviewer();
  await sam.goto(`${url}/#ada/both`);
  await press(sam, 'Approve');
  await shows(refundOn(page), /Paid.*€1\.00/);
  await page.getByRole('button', { name: 'Yes', pressed: true }).waitFor();
});

it('says so when the customer has passed over a question', async () => {
  const ada = await open(`${url}/#ada/passed`);
  await press(ada, 'It came broken');
  await ada.getByRole('heading', { name: 'Which order is this about?' }).waitFor();
  await say(ada, 'Show me all refunds.');
  await ada.getByText('I can only see your own orders.').waitFor();
  await ada.reload();
  await ada.getByText('✕ A question went unanswered').waitFor();
  expect(new URL(ada.url()).hash).toBe('#ada/passed');
});

const markup = '<img src=x onerror="window.hacked=1"><b>bold</b>';

it('shows markup from a model as text, live and stored', async () => {
  const ada = await open(`${url}/#ada/markup`);
  await ada.getByText('How can we help').waitFor();
  await say(ada, markup);
  for (const _ of ['live', 'stored']) {
    await ada.getByText(`no answer to “${markup}”`).waitFor();
    await expectNoMarkupRan(ada);
    await ada.reload();
  }
});

it("shows as text the markup in a tool's error, a question and the audit log", async () => {
  const run = () => toolReturn({ error: { code: 'closed', message: markup } });
  const look = defineTool({ name: 'look', description: 'Looks.', run });
  const calls = { look: {}, ask_customer: { question: markup, choices: [markup] } };
  await storePause('ada/tools', [look, AskCustomer], calls);
  new Ledger(`${data}/audit.jsonl`).add({ at: 0, toolName: 'look', args: markup, outcome: 'ok' });

  const sam = await asReviewer();
  await sam.goto(`${url}/#ada/tools`);
  await sam.getByText(`✕ Error: ${markup}`).waitFor();
  for (const role of ['heading', 'button', 'listitem']) await shows(sam.getByRole(role), '<b>bold');
  await expectNoMarkupRan(sam);
});

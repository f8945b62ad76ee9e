import { join } from 'node:path';
import { Pool } from 'pg';
import { defineTool, RequireApproval, ToolRegistry } from 'toolwright';
import { Brain, ParallelChains } from 'toolwright/agent';
import { FileMemory } from 'toolwright/file';
import { PostgresMemory } from 'toolwright/postgres';
import { scriptedModel } from 'toolwright/testing';
import { totalSize } from '../../../agent/src';
import { shows } from '../support/browser';
import {
  calls,
  chain,
  planner,
  writeBounded,
  writeConversations,
  writeDecisions,
} from '../support/conversations';
import { gate } from '../support/turns';
import { conversationScreen } from './screens';

export function describeTurns(setting) {
  const { folder, start } = setting;

  describe('in files', () => {
    const store = { memory: new FileMemory({ directory: join(folder, 'turns'), fsync: false }) };
    beforeAll(async () => {
      await writeConversations(store.memory);
      store.url = await start(['inspect', '--memory', 'turns']).url();
    });
    describeStore(store, setting);
  });

  describe('in PostgreSQL', () => {
    const store = {};
    const schema = `inspector_${process.pid}_${Date.now()}`;
    let pool, inspector;
    beforeAll(async () => {
      const command = [process.execPath, join(__dirname, '../support/postgres.mjs')];
      const connectionString = await start([], { command }).printed('stdout', /^\S+(?=\n)/);
      store.memory = new PostgresMemory({ pool: (pool = new Pool({ connectionString })), schema });
      await writeConversations(store.memory);
      inspector = start(['inspect', '--memory', connectionString, '--schema', schema]);
      store.url = await inspector.url();
    });
    afterAll(async () => {
      inspector?.child.kill();
      await pool?.query(`drop schema if exists ${schema} cascade`).finally(() => pool.end());
    });
    describeStore(store, setting);
  });
}

function describeStore(store, { open }) {
  const openConversation = async (name) => conversationScreen(await open(store.url), name);
  const brainOf = (runnable, more?) =>
    new Brain({ chain: runnable, memory: store.memory, ...more });

  it('says why a turn failed, in which chain and at what cost', async () => {
    const { rows, details } = await openConversation(/^broken/);
    await shows(rows.last(), /cause.*The provider is overloaded\./);
    await shows(details, /failed.*Chain\s*desk.*overloaded.*1,200 tokens in, 34 out.*Cause/s);
  });

  it('says why a chain failed, whether or not that ended the turn', async () => {
    const bad = chain('bad', [new Error('No quota.')]);
    const replies = [calls('bad', { task: 'Go.' }), new Error('No key.')];
    await brainOf(planner(replies, [bad])).run('Go.', { conversationId: 'twice' });
    const { page, rows, details } = await openConversation(/^twice/);
    await rows.filter({ hasText: /^bad\s*chain/ }).click();
    await shows(details, /^bad.*Cause\s*No quota\./s);
    await rows.filter({ hasText: /^planner\s*chain/ }).click();
    await shows(details, /^planner.*Cause\s*No key\./s);
    await page.getByRole('searchbox').fill('no quota');
    await shows(page.locator('footer'), /^1 of/);
  });

  it("shows a chain that failed before it asked, with no link to another's request", async () => {
    const early = chain(
      'early',
      [],
      {},
      { prepareStep: () => Promise.reject(Error('No tenant.')) },
    );
    const top = planner([calls('early', { task: 'Go.' }), 'Done.'], [early]);
    await brainOf(top).run('Go.', { conversationId: 'early' });
    const { rows, details } = await openConversation(/^early/);
    await rows.filter({ hasText: /^early\s*chain/ }).click();
    await shows(details, /^early.*Cause\s*No tenant\./s);
    expect(await details.getByRole('link').count()).toBe(0);
  });

  it("shows only what its caller was told of a chain beneath a planner's formatError", async () => {
    const tools = new ToolRegistry({ formatError: () => 'Try later.' });
    const bad = chain('bad', [new Error('No quota.')]);
    const top = planner([calls('bad', { task: 'Go.' }), 'Done.'], [bad], { tools });
    await brainOf(top).run('Go.', { conversationId: 'worded' });
    const { rows, details } = await openConversation(/^worded/);
    await rows.filter({ hasText: /^bad\s*chain/ }).click();
    await shows(details, /What its caller was told\s*Try later\./);
  });

  it('shows edited and external calls with who decided, and the typed value', async () => {
    await writeDecisions(store.memory);
    const { rows, details } = await openConversation(/^decided/);
    await shows(details, /Typed value.*"done": true/s);
    await rows.filter({ hasText: /^refund.*edited\s*by finance/ }).click();
    await shows(details, /Decided by\s*finance.*model wrote them.*all of it.*edited them.*half/s);
    await rows.filter({ hasText: /^locate.*external/ }).click();
    await shows(details, /Answered by\s*browser.*given from outside\s*Leeds/s);
  });

  it("puts a parallel's work, and its child's own, each under its call", async () => {
    const left = chain('left', [calls('echo'), 'Left.', calls('read'), 'Again.']);
    const both = new ParallelChains({ name: 'both', chains: [left] });
    const toolCalls = ['both', 'left'].map((name) => ({ name, arguments: { task: 'Go.' } }));
    await brainOf(planner([{ toolCalls }, 'Done.'], [both, left])).run('Go.', {
      conversationId: 'nest',
    });

    const { rows } = await openConversation(/^nest/);
    const levels = await rows.evaluateAll((all) =>
      all.map((row) => `${row.ariaLevel} ${row.textContent.match(/^[a-z]*/)[0]}`),
    );
    expect(levels.slice(2, -1)).toEqual([
      '3 both',
      '4 left',
      '5 echo',
      '3 left',
      '4 left',
      '5 read',
    ]);
  });

  it("tells the truth at one refresh during a resumed run, on the model's view too", async () => {
    const paying = gate();
    const pay = { name: 'pay', description: 'Pays.', interceptors: [RequireApproval()] };
    const tools = new ToolRegistry().register(defineTool({ ...pay, run: paying.wait }));
    const brain = brainOf(chain('desk', [calls('pay'), 'Paid.'], {}, { tools }));
    const { pending } = await brain.run('Pay.', { conversationId: 'live' });
    const { page, rows, details, messages } = await openConversation(/^live/);
    await rows.filter({ hasText: /^pay/ }).click();
    await shows(details, /has not run.*Why it waits\s*pay needs a person's approval/s);

    const decisions = { [pending[0].callId]: { approved: true } };
    const resuming = brain.resume({ conversationId: 'live', decisions });
    await paying.reached;
    await page.keyboard.press('r');
    await shows(details, /pay.*running.*no result yet/s);

    await page.keyboard.press('3');
    await page.getByRole('radio', { name: 'Try a view' }).check();
    await shows(messages, 'The trace adds');
    paying.open('Receipt 81.');
    await resuming;
    await page.keyboard.press('r');
    await shows(messages, 'Receipt 81.');
  });

  it('shows what maxContextChars cut and folded', async () => {
    await writeBounded(store.memory);
    const { page, rows, details, messages } = await openConversation(/^bounded/);
    await rows.filter({ hasText: 'Turn 3' }).click();
    await shows(details, /maxContextChars cut texts in \d+ and folded earlier work/);
    await details.getByRole('link').click();
    await shows(page.getByRole('listbox', { name: 'Requests' }), 'folded');
    await shows(messages, /stands for folded work.*were folded.*cut to a stub from 1,500/s);
    await messages.getByText('Folded or left out').click();
    await page.getByRole('region', { name: 'Left out' }).getByText('First.').waitFor();
  });

  it("shows a turn's own append-only requests as they were sent", async () => {
    const model = scriptedModel([calls('read'), 'Read.', calls('echo', { text: 'Hi.' }), 'Said.']);
    const llm = {
      layout: 'append-only',
      maxTraceChars: 3000,
      prompts: { system_msg_prompt: 'Be brief.' },
    };
    const desk = chain('desk', model, llm);
    await brainOf(desk).run('Read.', { conversationId: 'sent' });
    await brainOf(desk, { keepRequests: true }).run('Say hi.', { conversationId: 'sent' });

    const { page, messages } = await openConversation(/^sent/);
    const size = (at) =>
      `${totalSize(model.requests[at].messages).toLocaleString('en-US')} characters`;
    await page.keyboard.press('3');
    await shows(messages, size(3));
    await shows(messages, /Be brief\..*shortened from 1,500.*Hi\./s);
    await page.getByRole('listbox', { name: 'Requests' }).getByRole('option').first().click();
    await shows(messages, size(2));
    await page.getByLabel('Turn', { exact: true }).selectOption({ index: 0 });
    await shows(messages, size(1));
    await shows(messages, /keepRequests.*system_msg_prompt\s*text not stored\s*9/s);
  });
}

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { userMessage } from 'toolwright';
import { FileMemory } from 'toolwright/file';
import { expectNoMarkupRan, shows } from '../support/browser';
import { bigTurn, HOSTILE, writeConversations } from '../support/conversations';
import { conversationScreen } from './screens';

export function describeTraces({ folder, start, open }) {
  const directory = join(folder, 'store');
  const memory = new FileMemory({ directory });
  let url;

  beforeAll(async () => {
    // With no variables, the example finds no real model.
    const example = ['--import', 'tsx', 'examples/review/main.ts', 'examples/handbook', directory];
    execFileSync(process.execPath, example, { env: {} });
    await writeConversations(memory);
    await memory.commitMessage('big', bigTurn(10_000));
    url = await start(['inspect', '--memory', 'store']).url();
  });

  const openConversation = async (name) => conversationScreen(await open(url), name);

  const stored = () =>
    readdirSync(directory).map((file) => readFileSync(join(directory, file), 'utf8'));

  it("opens the review example's trace, and changes the view without storing it", async () => {
    const before = stored();
    const { page, rows, details, messages } = await openConversation(/^review-/);
    await shows(rows.first(), /Review the folder.*interrupted/);
    await rows.filter({ hasText: 'read_file' }).first().click();
    await shows(details, /Arguments.*Result.*import/s);

    await details.getByRole('link').click();
    await page.getByRole('radio', { name: 'Try a view' }).check();
    const mode = (name) => page.getByRole('radio', { name: new RegExp(`^${name}`) });
    await mode('all').check();
    const [, cost] = (
      await page.locator('.mode', { hasText: /^all.*\d chars/ }).textContent()
    ).match(/([\d,]+) chars/);
    await shows(messages, `and ${cost} characters`);
    const all = await messages.getByRole('article').count();

    await mode('tail').check();
    await page.getByLabel('chars', { exact: true }).fill('0');
    await shows(messages, 'adds nothing');

    await mode('span').check();
    await page.getByRole('listbox', { name: 'Spans' }).getByRole('option').first().click();
    await shows(messages, 'Work already done');
    await page.getByRole('button', { name: 'Back to the stored view' }).click();
    await shows(page.getByRole('region', { name: 'View' }), 'as stored');
    expect(all).toBeGreaterThan(4);
    expect(stored()).toEqual(before);
  });

  it('is a tree for the keyboard', async () => {
    const { page, rows, chosen, details } = await openConversation(/^plan/);
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await page.getByRole('tree').focus();
    await press('ArrowRight', 'ArrowDown', 'ArrowDown', 'ArrowDown');
    await shows(details, /Reason\s*Need one\..*Result\s*one: lorem/s);
    await press('ArrowLeft', 'ArrowLeft');
    await shows(page.getByRole('treeitem', { selected: true, expanded: false }), 'reader chain');
    expect(await rows.filter({ hasText: 'Need one.' }).count()).toBe(0);
    await press('ArrowRight', 'End');
    await shows(rows, 'Need one.');
    await shows(chosen, 'All done.');
    await press('3');
    await shows(page.getByRole('heading', { level: 1 }), 'Model’s view');
  });

  it('makes interrupted and pending calls stand out, and finds them when collapsed', async () => {
    const { page, rows, chosen, details } = await openConversation(/^plan/);
    const background = (text) =>
      rows.filter({ hasText: text }).evaluate((row) => getComputedStyle(row).backgroundColor);
    expect(await background(/^stop/)).not.toBe(await background('Need one.'));
    await page.getByRole('button', { name: 'Collapse all' }).click();
    await page.getByRole('button', { name: '2 interrupted' }).click({ clickCount: 2 });
    await shows(chosen, /^stop.*interrupted/);

    await page.getByRole('option', { name: /^refund needs approval/ }).click();
    await page.getByRole('button', { name: '1 to approve' }).click();
    await shows(details, /This call has not run.*Broken\./);
  });

  it('keeps markup and control characters as text on both screens', async () => {
    const { page, rows, details, messages } = await openConversation(/^hostile/);
    await rows.filter({ hasText: /^echo </ }).click();
    await shows(details.getByRole('region', { name: 'Result' }), `${HOSTILE}\\u001b`);
    await expectNoMarkupRan(page);
    await page.keyboard.press('3');
    await shows(messages.getByRole('article').last(), HOSTILE);
    await expectNoMarkupRan(page);
  });

  it('draws only what is in sight of 10,000 records, each call at its time', async () => {
    const { page, rows, chosen, messages } = await openConversation(/^big/);
    await shows(page.getByRole('main'), '10,000 records');
    for (const key of ['End', 'ArrowUp']) await page.getByRole('tree').press(key);
    await shows(chosen, 'step_4999');
    expect(await rows.count()).toBeLessThan(60);
    expect(await chosen.locator('.bar').evaluate((bar) => bar.style.left)).toBe('100%');

    await page.keyboard.press('3');
    await page.getByRole('radio', { name: /^all/ }).check();
    await shows(messages, /adds \d,\d{3} messages/);
    expect(await messages.getByRole('article').count()).toBe(100);
    await messages.getByRole('button', { name: /^Show more/ }).click();
    await messages.getByRole('article').nth(599).waitFor();
  });

  it('shows new turns on a refresh, and keeps its place on a reload', async () => {
    await memory.commitMessage('live', userMessage('First.'));
    const { page, rows } = await openConversation(/^live/);
    await memory.commitMessage('live', userMessage('Second.'));
    await memory.commitMessage('newer', userMessage('Other.'));
    await page.keyboard.press('r');
    await shows(rows, 'Second.');
    await page.waitForURL(/conversation=live/);
    await page.reload();
    await shows(rows, 'Second.');
  });
}

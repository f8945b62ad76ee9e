import { join } from 'node:path';
import { userMessage } from 'toolwright';
import { FileMemory } from 'toolwright/file';
import { shows } from '../support/browser';
import { writeConversations } from '../support/conversations';
import { conversationScreen } from './screens';

export function describePlaces({ folder, start, open }) {
  const memory = new FileMemory({ directory: join(folder, 'places'), fsync: false });
  let url;
  beforeAll(async () => {
    await memory.commitMessage('ticket-7', userMessage('Hello.'));
    for (let at = 0; at < 40; at++) await memory.commitMessage(`ticket-7${at}`, userMessage('Hi.'));
    await writeConversations(memory);
    await memory.commitMessage('broken', userMessage('Never mind.'));
    url = await start(['inspect', '--memory', 'places']).url();
  });
  const title = (page) => page.getByRole('heading', { level: 1 });
  const names = (page) => page.getByRole('option').locator('.name').allTextContents();

  it('finds the exact name first, with the list at its top', async () => {
    const page = await open(`${url}#conversation=ticket-70`);
    await shows(page.getByRole('option', { selected: true }), 'ticket-70');
    await page.getByRole('searchbox').fill('ticket-7');
    await shows(page.locator('footer'), '41 of 45');
    expect(await page.getByRole('listbox').evaluate((list) => list.scrollTop)).toBe(0);
    await page.keyboard.press('Enter');
    await shows(title(page), /^ticket-7$/);
  });

  it('searches messages and called tools, and keeps a filter for failed or waiting turns', async () => {
    const page = await open(url);
    await page.getByRole('searchbox').fill('TEAPOT where');
    await shows(page.locator('footer'), '1 of 45');
    expect(await names(page)).toEqual(['broken']);

    await page.getByRole('searchbox').fill('missing');
    await shows(page.getByRole('option'), /^plan/);
    expect(await names(page)).toEqual(['plan']);

    await page.getByRole('searchbox').fill('');
    await page.getByRole('radio', { name: 'Failed' }).check();
    await shows(page.locator('footer'), '2 of 45');
    expect(await names(page)).toEqual(['broken', 'plan']);
    await page.getByRole('radio', { name: 'Waiting' }).check();
    await shows(page.locator('footer'), '1 of 45');
    expect(await names(page)).toEqual(['refund']);
    await page.waitForURL(/show=Waiting/);
    await page.reload();
    await shows(page.locator('footer'), '1 of 45');
  });

  it('keeps the conversation, the row and the theme over a refresh, a reload and Back', async () => {
    const page = await open(url);
    await shows(title(page), 'broken');
    await memory.commitMessage('newest', userMessage('New.'));
    await page.keyboard.press('r');
    await page.getByRole('option', { name: /^newest/ }).waitFor();
    await shows(page.getByRole('option', { selected: true }), 'broken');

    const { rows, chosen } = await conversationScreen(page, /^plan/);
    await rows.filter({ hasText: 'Need two.' }).click();
    await memory.commitMessage('plan', userMessage('And more.'));
    await page.keyboard.press('r');
    await shows(rows, 'And more.');
    await shows(chosen, 'Need two.');
    await page.getByRole('button', { name: 'Switch theme' }).click();
    await conversationScreen(page, /^refund/);
    await page.goBack();
    await shows(chosen, 'Need two.');
    await page.reload();
    await shows(chosen, 'Need two.');
    expect(await page.evaluate('document.documentElement.style.colorScheme')).toBe('dark');
    await page.goBack();
    await shows(title(page), 'broken');
  });
}

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { shows } from '../support/browser';
import { notesOf, toolScreen } from './screens';

export function describeCalls({ folder, start, open }) {
  let server;
  beforeAll(() => (server = start(['inspect', 'bench.ts'])).url());
  const openTool = async (name, options?) =>
    toolScreen(await open(`${await server.url()}#tool=${name}`, options));

  it('takes no approval from the gesture that ran the tool, wherever it lands', async () => {
    const { page, button, result } = await openTool('wipe', {
      viewport: { width: 1366, height: 625 },
    });
    // The worst case: a click that the system counts as a first, at the moment the button appears.
    await page.evaluate(`new MutationObserver(() => {
      const approve = document.querySelector('[data-state=pending] .primary');
      if (approve && !window.clicked) (window.clicked = true), approve.click();
    }).observe(document.body, { childList: true, subtree: true })`);
    await button('Run').dblclick({ delay: 60 });
    await button('Approve and run').click({ trial: true });
    await button('Approve and run').hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });

    await shows(result, /needs approval.*"recursive": true/s);
    await button('Decline').click();
    await button('Run').click();
    await shows(result, 'needs approval');
    expect(await page.evaluate('window.clicked')).toBe(true);
    expect(existsSync(join(folder, 'wipe.log'))).toBe(false);
  });

  it('runs a quick tool once for a double click, and once for a key that is held', async () => {
    const { page, button, result } = await openTool('tally');
    let calls = 0;
    page.on('request', (request) => (calls += Number(request.url().includes('api/call'))));
    await button('Run').click();
    await shows(result, 'succeeded');
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    const answered = page.waitForResponse(/api\/prompts.*/);
    await page.keyboard.down('Enter');
    await answered;
    await shows(result, 'succeeded');
    await page.keyboard.down('Enter');
    await page.waitForResponse(/api\/problems/);
    expect([calls, readFileSync(join(folder, 'tally.log'), 'utf8')]).toEqual([2, 'ran\nran\n']);
  });

  it('shows the progress of a generator that never rests, and cancels it', async () => {
    const { button, result } = await openTool('flood');
    await button('Run').click();
    await shows(result, /running.*value \d{4}/);
    await button('Cancel').click();
    await shows(result, 'cancelled');
  });

  it('carries JSON back to the form, and says what the form cannot hold', async () => {
    const { page, button, region, result } = await openTool('loose');
    const editor = (name) => page.getByRole('radio', { name });
    await editor('JSON').check();
    await page.getByLabel('Arguments as JSON').fill('{"tags":["typed"],"extra":1}');
    await editor('Form').click();
    await shows(page.getByRole('alert'), 'cannot hold /extra');
    expect(await editor('JSON').isChecked()).toBe(true);

    await button('Drop that and use the form').click();
    expect(await page.getByLabel('tags[0]', { exact: true }).inputValue()).toBe('typed');
    await shows(region('What Run sends'), '{"tags":["typed"]}');
    await button('Run').click();
    await shows(result, /succeeded.*"typed"/s);
  });

  it('keeps an error with its item, leaves a blank one out, and shows what it sends', async () => {
    const { page, button, region, result } = await openTool('loose');
    const item = (at) => page.getByLabel(`tags[${at}]`, { exact: true });
    for (const [at, text] of ['', 'x', 'fine', 'y'].entries()) {
      await button('Add to tags').click();
      await item(at).fill(text);
    }
    await page.getByLabel('id', { exact: true }).fill('12345');
    await shows(page.getByRole('form'), /sent as a number.*blank, so left out/s);
    await shows(region('What Run sends'), '{"id":12345,"tags":["x","fine","y"]}');
    await button('Run').click();
    await shows(result, 'invalid_arguments');

    await button('Remove tags[1]').click();
    const notes = await Promise.all([0, 1, 2].map((at) => notesOf(item(at))));
    expect(notes).toEqual(['', '', expect.stringContaining('"y"')]);
  });

  it("lays out a long schema, groups its findings, and keeps the request's own apart", async () => {
    const { region } = await openTool('wide');
    await shows(region('Schema'), /Show all/);
    expect(await region('Schema').locator('pre').textContent()).toMatch(/^{\n {2}"type"/);
    await shows(region('Portability'), /not_enforced.*1\d\d more findings/s);
    expect(await region('Portability').locator('.finding').count()).toBeLessThan(4);

    const crowded = toolScreen(await open(await start(['inspect', 'many.ts']).url()));
    await shows(crowded.region('A request with all the tools'), 'too_many_tools');
    expect(await crowded.region('Portability').textContent()).not.toContain('too_many_tools');
  });

  it("shows a prompt's error, its image, and its text after this page's calls", async () => {
    const { page, button, region } = await openTool('throwing');
    const prompts = region('Prompt positions');
    await shows(prompts, /It threw.*JSON/);
    await page.getByRole('option', { name: /^picturing/ }).click();
    const widthOf = (image) => image.decode().then(() => image.naturalWidth);
    expect(await prompts.getByRole('img').evaluate(widthOf)).toBe(1);
    await page.getByRole('option', { name: /^noting/ }).click();
    await shows(prompts, 'no text');
    await button('Run').click();
    await shows(prompts, 'The cart has a kettle.');
    await page.reload();
    await shows(prompts, 'no text');
  });

  it("shows a typed result's schema and data", async () => {
    const { button, region, result } = await openTool('find_order');
    await shows(region('Returns'), '"status"');
    await button('Run').click();
    await shows(region('Typed data'), '"status": "shipped"');
    expect(await result.textContent()).not.toContain('secret');
  });

  it("offers a result's file to be saved", async () => {
    const { page, button, result } = await openTool('invoice');
    await button('Run').click();
    await shows(result, 'application/pdf · 5 bytes');
    const [saved] = await Promise.all([
      page.waitForEvent('download'),
      result.getByRole('link').click(),
    ]);
    expect([saved.suggestedFilename(), readFileSync(await saved.path(), 'utf8')]).toEqual([
      'a.pdf',
      '%PDF-',
    ]);
  });

  it('shows a rejection that a tool left unhandled, and goes on', async () => {
    const { page, button, result } = await openTool('forgetful');
    await button('Run').click();
    await shows(page.getByRole('alert'), /Nobody caught me\..*bench\.ts/s);
    await button('Dismiss').click();
    await page.getByRole('alert').waitFor({ state: 'detached' });
    await button('Run').click();
    await page.getByRole('alert').waitFor();
    await shows(result, 'succeeded');
  });
}

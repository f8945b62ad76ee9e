import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expectNoMarkupRan, shows } from '../support/browser';
import { HOSTILE } from '../support/conversations';
import { notesOf, toolScreen } from './screens';

export function describeTools({ folder, write, start, open }) {
  let server;
  beforeAll(() => (server = start(['inspect', 'shop.ts'])).url());
  const openTool = async (name, options?) =>
    toolScreen(await open(`${await server.url()}#tool=${name}`, options));

  it('calls a tool from its form, with errors beside their fields', async () => {
    const { page, button, result } = await openTool('place_order');
    const [customer, count] = [
      page.getByLabel('customer'),
      page.getByLabel('count', { exact: true }),
    ];
    await button('Add to items').click();
    await page.getByLabel('sku').fill('K-17');
    await count.fill('0');
    await button('Run').click();
    await shows(result, 'invalid_arguments');
    expect(await notesOf(customer)).toMatch(/required.*got nothing/);
    expect(await notesOf(count)).toMatch(/>= 1, but got 0/);
    expect(await notesOf(page.getByLabel('sku'))).toBe('');

    await customer.fill('Shop 4');
    await count.fill('2');
    await page.getByLabel('speed').selectOption('express');
    await page.getByLabel('gift').selectOption('false');
    await button('Fill in address').click();
    await page.getByLabel('town').fill('Leeds');
    await page.getByLabel('notes/extra').fill('{"door":"blue"}');
    await button('Run').click();
    await shows(result, 'succeeded');
    expect(JSON.parse(await result.locator('pre').textContent())).toEqual({
      customer: 'Shop 4',
      speed: 'express',
      gift: false,
      address: { town: 'Leeds' },
      items: [{ sku: 'K-17', count: 2 }],
      'notes/extra': { door: 'blue' },
    });
    expect(await page.locator('[aria-invalid=true]').count()).toBe(0);
  });

  it('carries the form over to JSON, and lists repairs', async () => {
    const { page, button, result } = await openTool('echo');
    await page.getByLabel('text', { exact: true }).fill('typed');
    await page.getByRole('radio', { name: 'JSON' }).check();
    const editor = page.getByLabel('Arguments as JSON');
    expect(JSON.parse(await editor.inputValue())).toEqual({ text: 'typed' });
    await editor.fill('{"text":"edited",}');
    await button('Run').click();
    await shows(result, /edited.*trailing_comma/);
  });

  it('keeps a result that holds <script> as text', async () => {
    const { page, button, result } = await openTool('echo');
    await page.getByLabel('text', { exact: true }).fill(HOSTILE);
    await button('Run').click();
    expect(await result.locator('pre').textContent()).toBe(HOSTILE);
    await shows(page.getByRole('main'), 'Say <b>something</b> back.');
    await expectNoMarkupRan(page);
  });

  it('streams progress while the tool runs, and cancels it', async () => {
    const { button, result } = await openTool('watch');
    await button('Run').click();
    await shows(result, /running.*watching/);
    await button('Cancel').click();
    await shows(result, 'cancelled');
    await server.printed('stderr', /watch was cancelled/);
  });

  it('runs a gated tool only once approved, and takes the question back at an edit', async () => {
    const { page, button, result } = await openTool('refund');
    const log = join(folder, 'refunds.log');
    await page.getByLabel('cents').fill('500');
    await button('Run').click();
    await button('Decline').click();
    await button('Run').click();
    await shows(result, /needs approval.*500/s);
    expect(existsSync(log)).toBe(false);

    await page.getByLabel('cents').fill('700');
    await result.waitFor({ state: 'detached' });
    await button('Run').click();
    await button('Approve and run').click();
    await shows(result, 'Refunded 700.');
    await button('Run').click();
    await shows(result, /needs approval.*700/s);
    expect(readFileSync(log, 'utf8')).toBe('700\n');
  });

  it("shows each provider's schema, the findings and the prompt positions", async () => {
    const { page } = await openTool('place_order');
    const region = (name) => page.getByRole('region', { name });
    await shows(region('Portability'), /not_strict.*Fix: /);
    await shows(
      region('Prompt positions'),
      /chat.*system_msg_prompt.*Express orders.*desk.*silent/,
    );

    await page.getByRole('option', { name: /^echo/ }).click();
    await page.getByRole('radio', { name: 'anthropic' }).check();
    await page.getByLabel('Strict mode').check();
    await shows(region('Schema'), /"name": "echo".*"input_schema".*"strict": true/s);
  });

  it("follows the system's theme, and has a switch", async () => {
    const { page, button } = await openTool('echo', { colorScheme: 'dark' });
    const red = async () =>
      Number((await page.evaluate('getComputedStyle(document.body).backgroundColor')).match(/\d+/));
    expect(await red()).toBeLessThan(50);
    await button('Switch theme').click();
    expect(await red()).toBeGreaterThan(200);
  });

  it('finds and calls one of 1,000 tools by keyboard, drawing only those in sight', async () => {
    const page = await open(await start(['inspect', 'many.ts']).url());
    const title = page.getByRole('heading', { level: 1 });
    await shows(title, 'tool_0');
    await page.keyboard.press('/');
    for (const key of ['Enter', 'End', 'ArrowUp']) await page.keyboard.press(key);
    await shows(title, 'tool_998');
    await shows(page.getByRole('option', { selected: true }), 'tool_998');
    expect(await page.getByRole('option').count()).toBeLessThan(40);

    await page.keyboard.type('/ledger l731x\n');
    await shows(title, 'tool_731');
    await shows(page.locator('footer'), '1 of 1,000 tools');
    for (const key of ['Tab', 'Tab', '2', 'Enter']) await page.keyboard.press(key);
    await shows(page.getByRole('region', { name: 'Result' }).locator('pre'), /^731$/);
  });

  it("puts a tool's exact name before the longer names that were registered first", async () => {
    write({
      'alike.ts': `import { defineTool } from 'toolwright';
        export default ['find_all', 'refind', 'find'].map((name) =>
          defineTool({ name, description: 'Finds.', run() {} }));`,
    });
    const page = await open(await start(['inspect', 'alike.ts']).url());
    await page.getByRole('searchbox').fill('find');
    await page.keyboard.press('Enter');
    await shows(page.getByRole('heading', { level: 1 }), /^find$/);
  });

  it('says so when the command has stopped', async () => {
    const { child, url, ended } = start(['inspect', 'shop.ts']);
    const page = await open(`${await url()}#tool=whoami`);
    const run = page.getByRole('button', { name: 'Run' });
    await run.waitFor();
    child.kill();
    expect((await ended).code).toBe(0);
    await run.click();
    await shows(page.getByRole('region', { name: 'Result' }), 'does not answer');
  });
}

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

export function launchChromium() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    NAMES.map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM_PATH ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error('Install Chromium, or set CHROMIUM_PATH.');
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
  ];
  return chromium.launch({ executablePath, args });
}

/** Opens a new page for each test. A test fails if its page errs or asks another host for anything. */
export function useBrowser() {
  let browser;
  let faults = [];
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser?.close());
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults).toEqual([]);
  });

  return async function open(url, options = {}) {
    faults = [];
    const page = await browser.newPage({ viewport: { width: 1360, height: 800 }, ...options });
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'console',
      (message) => /Content.Security/.test(message.text()) && faults.push(message.text()),
    );
    page.on(
      'request',
      (request) =>
        new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()),
    );
    page.setDefaultTimeout(20_000);
    await page.goto(url);
    return page;
  };
}

/** Waits until the element holds the text. */
export const shows = (locator, hasText) => locator.filter({ hasText }).waitFor();

export async function expectNoMarkupRan(page) {
  expect(await page.locator('body script, body img, body b').count()).toBe(0);
  expect(await page.evaluate('window.hacked')).toBeUndefined();
}

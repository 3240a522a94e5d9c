import { existsSync } from 'node:fs';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import which from 'which';
import { isRoot, run } from '../../src/runtime/embedded/programs.js';

const BROWSERS = [
  // The same engine without the desktop application, and so cheaper to run.
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];

const installed = () => BROWSERS.map((name) => which.sync(name, { nothrow: true })).find((path) => path !== null);

/** The machine's own browser if it has one. Otherwise Debian's where we may install it, or else Playwright's. */
async function findBrowser(): Promise<string> {
  if (!installed() && isRoot && existsSync('/etc/debian_version')) {
    await run('sh', ['-c', 'apt-get update -qq && apt-get install -y -qq chromium-headless-shell'], {
      maxBuffer: 2 ** 26,
    });
  }
  if (!installed() && !existsSync(chromium.executablePath()))
    await run('npx', ['playwright-core', 'install', 'chromium']);
  return installed() ?? chromium.executablePath();
}

async function openTab(browser: Browser, url: string) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(url);
  return {
    page,
    press: (name: string) => page.getByRole('button', { name }).click(),
    text: () => page.locator('body').innerText(),
  };
}

export type Tab = Awaited<ReturnType<typeof openTab>>;

/** One browser for a test file. Each tab that it opens has cookies of its own. */
export function useBrowser(): (url: string) => Promise<Tab> {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({
      executablePath: process.env.COUNTERSIGN_TEST_BROWSER ?? (await findBrowser()),
      // No other name resolves, so the browser can reach nothing but the loopback address that a test gives it.
      args: ['--disable-quic', '--host-resolver-rules=MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    });
  }, 900_000);
  afterAll(() => browser.close());
  return (url) => openTab(browser, url);
}

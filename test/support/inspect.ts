import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type axe from 'axe-core';
import type { Page } from 'playwright-core';

export const PHONE = { viewport: { width: 375, height: 812 }, colorScheme: 'dark', name: 'phone' } as const;
export const DESKTOP = { viewport: { width: 1280, height: 800 }, colorScheme: 'light', name: 'desktop' } as const;
export type Screen = typeof PHONE | typeof DESKTOP;

export async function showOn(page: Page, { viewport, colorScheme }: Screen): Promise<void> {
  await page.setViewportSize(viewport);
  await page.emulateMedia({ colorScheme });
}

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** Runs in the page. A rule's findings all have its impact, and only serious and critical ones are flaws. */
function dropLesserRules() {
  const loaded = (window as unknown as { axe: typeof axe & { _audit: { rules: axe.Rule[] } } }).axe;
  const lesser = loaded._audit.rules.filter(({ impact }) => impact === 'minor' || impact === 'moderate');
  loaded.configure({ rules: lesser.map(({ id }) => ({ id, enabled: false })) });
}

/** The browser compiles a tab's own script once, but an injected one for each page. */
async function loadAxe(page: Page): Promise<void> {
  if (await page.evaluate(() => 'axe' in window)) return;
  const script = `${AXE}\n;(${dropLesserRules})();`;
  await Promise.all([page.addInitScript(script), page.evaluate(script)]);
}

/** What is wrong with the open page: serious findings of axe, and sideways scrolling. */
export async function flawsOf(page: Page, name: string): Promise<string[]> {
  // A page that waits for something would reload under the check.
  await page.evaluate(() => document.dispatchEvent(new Event('input')));
  const folder = process.env.COUNTERSIGN_TEST_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), fullPage: true });
  await loadAxe(page);
  const flaws = await page.evaluate(async () => {
    const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ['violations'] });
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    const { scrollWidth, clientWidth } = document.documentElement;
    return [
      ...serious.map(({ id, nodes }) => `${id} at ${nodes[0]?.html}`),
      ...(scrollWidth > clientWidth ? ['it scrolls sideways'] : []),
    ];
  });
  return flaws.map((flaw) => `${name}: ${flaw}`);
}

import { join } from 'node:path';
import axe from 'axe-core';
import type { Page } from 'playwright-core';

export const PHONE = { viewport: { width: 375, height: 812 }, colorScheme: 'dark', name: 'phone' } as const;
export const DESKTOP = { viewport: { width: 1280, height: 800 }, colorScheme: 'light', name: 'desktop' } as const;
export type Screen = typeof PHONE | typeof DESKTOP;

export async function showOn(page: Page, { viewport, colorScheme }: Screen): Promise<void> {
  await page.setViewportSize(viewport);
  await page.emulateMedia({ colorScheme });
}

/** What is wrong with the open page: serious findings of axe, and sideways scrolling. */
export async function flawsOf(page: Page, name: string): Promise<string[]> {
  // A page that waits for something would reload under the check.
  await page.evaluate(() => document.dispatchEvent(new Event('input')));
  const folder = process.env.COUNTERSIGN_TEST_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), fullPage: true });
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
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

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type axe from 'axe-core';
import type { Page } from 'playwright-core';

const SOURCE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** Runs in the page. A rule's findings all have its impact, and only serious and critical ones are flaws. */
function dropLesserRules() {
  const loaded = (window as unknown as { axe: typeof axe & { _audit: { rules: axe.Rule[] } } }).axe;
  const lesser = loaded._audit.rules.filter(({ impact }) => impact === 'minor' || impact === 'moderate');
  loaded.configure({ rules: lesser.map(({ id }) => ({ id, enabled: false })) });
}

/** For a tab that checks many pages: the browser compiles a tab's own script once, but an injected one for each page. */
export const preloadAxe = (page: Page) => page.addInitScript(`${SOURCE}\n;(${dropLesserRules})();`);

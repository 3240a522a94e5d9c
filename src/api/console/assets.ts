import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type Router from '@koa/router';
import { sha256 } from '../../domain/digest.js';
import { VERSION } from '../../domain/version.js';
import { STYLES } from './styles/index.js';
import { ICON_PATHS } from './ui/icons.js';

/** Named after its content, so that browsers can keep it for good. */
const asset = (type: string, content: string | Buffer) => ({
  type,
  content,
  path: `/assets/${sha256(content).slice(0, 12)}.${type}`,
});

const font = (subset: string) =>
  asset(
    'woff2',
    readFileSync(
      createRequire(import.meta.url).resolve(`@fontsource-variable/inter/files/inter-${subset}-wght-normal.woff2`),
    ),
  );
const [latin, extended] = [font('latin'), font('latin-ext')];
const face = (path: string, range: string) =>
  `@font-face { font-family: Inter; font-weight: 100 900; font-display: swap; src: url(${path}); unicode-range: ${range}; }`;

export const ASSETS = {
  latin,
  extended,
  styles: asset(
    'css',
    face(extended.path, 'U+100-2FF, U+1E00-1EFF') + face(latin.path, 'U+0-FF, U+2000-22FF') + STYLES,
  ),
  icon: asset(
    'svg',
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-3 -3 30 30"><rect x="-3" y="-3" width="30" height="30" rx="8" fill="#0d6b53"/>\
<path d="${ICON_PATHS.signature}" fill="none" stroke="#fff" stroke-width="2.4" stroke-linecap="round" stroke-linejoin="round"/></svg>`,
  ),
};

/** The files of `browser/`. Every page but an upload and a passkey works without them. */
const SCRIPTS = ['enhance', 'passkeys', 'batch', 'upload'] as const;
export type Script = (typeof SCRIPTS)[number];

export const scriptPath = (name: Script): string => `/assets/${VERSION}/${name}.js`;

export function assetRoutes(router: Router): void {
  for (const { path, type, content } of Object.values(ASSETS)) {
    router.get(path, (ctx) => {
      ctx.set('Cache-Control', 'public, max-age=31536000, immutable');
      ctx.type = type;
      ctx.body = content;
    });
  }
  for (const name of SCRIPTS) {
    router.get(scriptPath(name), async (ctx) => {
      ctx.body = await readFile(new URL(`../../../dist/api/console/browser/${name}.js`, import.meta.url));
      ctx.set('Cache-Control', 'public, max-age=600');
      ctx.type = 'js';
    });
  }
}

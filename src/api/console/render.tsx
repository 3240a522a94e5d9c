import type { Context } from 'koa';
import type { VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { FrameContext, frameOf } from './frame.js';

const POLICY =
  "default-src 'none'; style-src 'self'; font-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'";

const PAGE_HEADERS = {
  'X-Frame-Options': 'DENY',
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'same-origin',
  'Cache-Control': 'no-store',
};

/** `leadsAway` is for a page whose form ends in a redirect to another site, which `form-action` would stop. */
export function render(ctx: Context, page: VNode, { status = 200, leadsAway = false } = {}): void {
  ctx.status = status;
  ctx.set({ ...PAGE_HEADERS, 'Content-Security-Policy': leadsAway ? POLICY : `${POLICY}; form-action 'self'` });
  ctx.type = 'html';
  ctx.body = `<!doctype html>${renderToString(<FrameContext.Provider value={frameOf(ctx)}>{page}</FrameContext.Provider>)}`;
}

/** An agent chose the bytes, so they are never run as anything but the type that they were found to be. */
export function sendImage(ctx: Context, type: string, content: Buffer, keepSeconds = 0): void {
  ctx.set({
    ...PAGE_HEADERS,
    'Content-Security-Policy': "default-src 'none'; sandbox",
    'Cross-Origin-Resource-Policy': 'same-origin',
    ...(keepSeconds && { 'Cache-Control': `private, max-age=${keepSeconds}` }),
  });
  ctx.type = type;
  ctx.body = content;
}

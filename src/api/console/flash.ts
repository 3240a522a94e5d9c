import type { Context } from 'koa';
import { isSameSecret } from '../../domain/digest.js';
import { clipped } from '../../domain/text.js';
import { MINUTE } from '../../domain/time.js';
import type { Deps } from '../../services/deps.js';

const COOKIE = 'countersign.flash';

/** A sentence for the next page. It is signed, so that nothing else on this host can put words there. */
export function leaveFlash({ keyring }: Deps, ctx: Context, message: string): void {
  const text = Buffer.from(clipped(message, 600)).toString('base64url');
  ctx.cookies.set(COOKIE, `${text}.${keyring.sign('flash', text)}`, { maxAge: MINUTE, sameSite: 'lax' });
}

export function takeFlash({ keyring }: Deps, ctx: Context): string | undefined {
  const [text, signature = ''] = ctx.cookies.get(COOKIE)?.split('.') ?? [];
  if (!text) return undefined;
  ctx.cookies.set(COOKIE, null);
  return isSameSecret(signature, keyring.sign('flash', text)) ? Buffer.from(text, 'base64url').toString() : undefined;
}

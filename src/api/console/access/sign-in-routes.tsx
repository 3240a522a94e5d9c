import type { Context } from 'koa';
import { sha256 } from '../../../domain/digest.js';
import { Refusal } from '../../../domain/refusal.js';
import { MINUTE } from '../../../domain/time.js';
import { AUTH_PATH, OIDC_PROVIDER, supportsPasskeys } from '../../../services/access/auth.js';
import { takeTurn } from '../../../services/access/rate-limits.js';
import { forward, limitByAddress } from '../../auth-library.js';
import type { ConsoleKit } from '../kit.js';
import { render } from '../render.js';
import { headersOf, passOnCookies, readForm, redirect } from '../session.js';
import { SignInPage } from './sign-in-page.js';

const TRIES_A_MINUTE = { address: 10, client: 60 };

/** Kept in a cookie, so that every way of signing in ends where the person was going. */
const NEXT_COOKIE = 'countersign.next';

/** Only a page of ours, so that nobody can be sent elsewhere. */
const ownPath = (next: unknown) =>
  typeof next === 'string' && /^\/\w[\w/-]*(\?[\x21-\x7e]*)?$/.test(next) ? next : '/';

export function signInRoutes({ deps, auth, router, onForm }: ConsoleKit): void {
  const ways = { passkey: supportsPasskeys(deps), sso: Boolean(deps.oidc) };
  const showForm = (ctx: Context, status = 200, shown: { email?: string; problem?: string } = {}) =>
    render(ctx, <SignInPage {...ways} {...shown} />, { status, leadsAway: true });

  function goOn(ctx: Context, headers = new Headers()) {
    const next = ownPath(Buffer.from(ctx.cookies.get(NEXT_COOKIE) ?? '', 'base64url').toString());
    passOnCookies(ctx, headers);
    if (next !== '/') ctx.cookies.set(NEXT_COOKIE, null);
    redirect(ctx, next);
  }

  router.get('/sign-in', (ctx) => {
    if (ctx.query.next)
      ctx.cookies.set(NEXT_COOKIE, Buffer.from(ownPath(ctx.query.next)).toString('base64url'), {
        maxAge: 15 * MINUTE,
        sameSite: 'lax',
      });
    showForm(ctx);
  });

  router.get('/sign-in/done', (ctx) => goOn(ctx));

  router.post('/sign-in', async (ctx) => {
    const form = await readForm(deps, ctx, null);
    const email = (form.get('email') ?? '').trim().toLowerCase();
    const wait = await takeTurn(deps, {
      [`sign-in:${sha256(email)}`]: TRIES_A_MINUTE.address,
      [`sign-in:${ctx.ip}`]: TRIES_A_MINUTE.client,
    });
    if (wait > 0) return showForm(ctx, 429, { email, problem: `Too many tries. Wait ${wait} seconds.` });

    const reply = await auth.api.signInEmail({
      body: { email, password: form.get('password') ?? '' },
      asResponse: true,
    });
    if (reply.ok) goOn(ctx, reply.headers);
    else showForm(ctx, 401, { email, problem: 'That address and password do not match.' });
  });

  router.get('/sign-in/link', async (ctx) => {
    // A preview that only asks for the headers must not use the link up.
    if (ctx.method === 'HEAD') return showForm(ctx);
    const reply = await auth.api.magicLinkVerify({
      query: { token: String(ctx.query.token) },
      headers: headersOf(ctx),
      asResponse: true,
    });
    if (reply.ok) goOn(ctx, reply.headers);
    else showForm(ctx, 401, { problem: 'That link has been used, or has expired.' });
  });

  router.post('/sign-in/sso', async (ctx) => {
    await Promise.all([readForm(deps, ctx, null), limitByAddress(deps, ctx, 'requests')]);
    const reply = await auth.api.signInSocial({
      body: { provider: OIDC_PROVIDER, callbackURL: '/sign-in/done' },
      asResponse: true,
    });
    const { url } = (await reply.json()) as { url?: string };
    if (!url) return showForm(ctx, 502, { problem: 'The identity provider is not set up, or does not answer.' });
    passOnCookies(ctx, reply.headers);
    redirect(ctx, url);
  });

  // The library sends people here. Its code is shown, but never its description, which a link could forge.
  router.get('/sign-in/problem', (ctx) => {
    const code = /^\w{1,60}$/.exec(String(ctx.query.error))?.[0] ?? 'unknown';
    throw new Refusal(
      code,
      `Signing in could not go on (${code}). Start again from your client, or sign in another way.`,
    );
  });

  const passkeySteps = [
    'generate-register-options',
    'verify-registration',
    'generate-authenticate-options',
    'verify-authentication',
  ];
  router.register(
    [`callback/${OIDC_PROVIDER}`, ...passkeySteps.map((step) => `passkey/${step}`)].map(
      (path) => `${AUTH_PATH}/${path}`,
    ),
    ['GET', 'POST'],
    async (ctx) => {
      await limitByAddress(deps, ctx, 'requests');
      await forward(auth, ctx);
    },
  );

  onForm('/sign-out', async (ctx) => {
    passOnCookies(ctx, (await auth.api.signOut({ headers: headersOf(ctx), returnHeaders: true })).headers);
    redirect(ctx, '/sign-in');
  });
}

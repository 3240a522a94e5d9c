import { sql } from 'kysely';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { present } from '../../src/domain/collections.js';
import { HOUR } from '../../src/domain/time.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { issueSignInLink } from '../../src/services/access/auth.js';
import { createWorkspace, SANDBOX_OWNER, setMember } from '../../src/services/access/people.js';
import { Agent } from '../support/agent.js';
import { type App, startApp } from '../support/app.js';
import { type Tab, useBrowser } from '../support/browser.js';
import { flawsOf } from '../support/inspect.js';
import type { Json } from '../support/meta.js';
import { DesktopApp, GENERATIONS } from './oauth-client.js';

const open = useBrowser();
const cleanup = new Cleanup();
/** For the tests that neither move the clock nor look at the list of clients. */
let shared: App;
beforeAll(async () => {
  shared = await startApp({ realTime: true }, cleanup);
});
afterAll(() => cleanup.run());

async function answer({ page, press }: Tab, button = 'Allow') {
  await press(button);
  await page.waitForURL(/\/callback/);
  return page.url();
}

async function post(app: App, path: string, body: string | URLSearchParams) {
  const headers = typeof body === 'string' ? { 'content-type': 'application/json' } : undefined;
  const reply = await fetch(`${app.deps.publicUrl}/auth/oauth2/${path}`, { method: 'POST', body, headers });
  return { status: reply.status, ...((await reply.json().catch(() => ({}))) as Json) };
}

/** The sandbox's owner connects a desktop app and allows everything. */
async function connect(app: App, prepare?: (desktop: DesktopApp) => void) {
  const desktop = await DesktopApp.start(app.cleanup);
  const tab = await open(await issueSignInLink(app.auth, SANDBOX_OWNER));
  prepare?.(desktop);
  let consentText = '';
  const { client } = await GENERATIONS['2025-11-25'](app.ready.mcpUrl, desktop, async (url) => {
    await tab.page.goto(url);
    consentText = await tab.text();
    return answer(tab);
  });
  app.cleanup.add(() => client.close());
  const tokens = present(desktop.saved.tokens, 'tokens');
  const client_id = present(desktop.saved.client, 'client').client_id;
  const refresh = (refresh_token = '', extra = {}) =>
    post(app, 'token', new URLSearchParams({ grant_type: 'refresh_token', refresh_token, client_id, ...extra }));
  const agent = await Agent.connect(app.ready.mcpUrl, tokens.access_token, app.cleanup);
  return { desktop, tab, client, client_id, tokens, refresh, agent, consentText };
}

test.for(Object.entries(GENERATIONS))(
  'the %s client goes from a 401, through sign-in and consent, to the chosen workspace and scopes',
  async ([revision, connectClient]) => {
    const app = shared;
    const email = `buyer-${revision}@example.com`;
    await createWorkspace(app.deps, app.auth, `Agency ${revision}`, email);
    await setMember(app.deps, app.auth, app.workspace, email, { role: 'admin', accountIds: null });

    const desktop = await DesktopApp.start(app.cleanup);
    const { client, version } = await connectClient(`${app.ready.mcpUrl}?toolsets=core`, desktop, async (url) => {
      const tab = await open(url);
      expect(await tab.text()).toContain('Sign in');
      await tab.page.goto(await issueSignInLink(app.auth, email));
      expect(await tab.text()).toContain('Connect Desktop app?');
      expect(await flawsOf(tab.page, 'consent')).toEqual([]);
      await tab.page.getByLabel('Agency').check();
      await tab.page.getByLabel('Propose changes').uncheck();
      return answer(tab);
    });
    app.cleanup.add(() => client.close());

    expect(version).toBe(revision);
    const names = (await client.listTools()).tools.map(({ name }) => name);
    expect(names).toContain('accounts_list');
    expect(names).not.toContain('campaigns_pause');
    expect((await client.callTool({ name: 'accounts_list', arguments: {} })).structuredContent).toMatchObject({
      result: { accounts: [] },
    });
  },
);

test('a refresh rotates the tokens, and a refresh token that comes back later ends the connection', async () => {
  const app = shared;
  const { tokens, refresh } = await connect(app);

  const renewed = await refresh(tokens.refresh_token);
  expect(renewed.refresh_token).not.toBe(tokens.refresh_token);
  const agent = await Agent.connect(app.ready.mcpUrl, renewed.access_token, app.cleanup);
  expect((await agent.raw('accounts_list', {})).status).toBe(200);
  const stored = JSON.stringify(
    await sql`select a::text, r::text from oauth_access_tokens a, oauth_refresh_tokens r`.execute(app.deps.db),
  );
  for (const token of [renewed.access_token, renewed.refresh_token]) expect(stored).not.toContain(token.slice(-20));

  // The library keeps the real time, so its few seconds of grace are moved into the past.
  await sql`update oauth_refresh_tokens set rotation_replay_expires_at = rotation_replay_expires_at - interval '11 seconds'`.execute(
    app.deps.db,
  );
  expect(await refresh(tokens.refresh_token)).toMatchObject({ error: 'invalid_grant' });
  expect((await agent.raw('accounts_list', {})).status).toBe(401);
  expect(await refresh(renewed.refresh_token)).toMatchObject({ status: 400 });
});

test('an access token expires, and is issued for this server alone', async () => {
  const app = await startApp({ realTime: true });
  const { tokens, refresh, agent } = await connect(app);
  expect(await refresh(tokens.refresh_token, { resource: 'https://other.example/mcp' })).toMatchObject({ status: 400 });
  await app.clock.advance(2 * HOUR);
  const { status, headers } = await agent.raw('accounts_list', {});
  expect([status, headers.get('www-authenticate')]).toEqual([401, expect.stringContaining('error="invalid_token"')]);
});

test.for(['the person', 'the client'])('revocation by %s stops the next call and the pending proposal', async (who) => {
  const app = await startApp({ realTime: true });
  const { tab, tokens, refresh, agent, client_id } = await connect(app);
  const proposal = await agent.shiftBudget(await app.campaign('Retargeting'), 10);

  if (who === 'the person') {
    await tab.page.goto(`${app.deps.publicUrl}/workspaces/${app.workspace.id}/connections`);
    await tab.press('Revoke Desktop app');
    await tab.press('Revoke it');
    await expect.poll(tab.text).toContain('Desktop app is revoked');
  } else {
    await post(app, 'revoke', new URLSearchParams({ token: tokens.refresh_token ?? '', client_id }));
  }
  expect((await agent.raw('accounts_list', {})).status).toBe(401);
  expect(await refresh(tokens.refresh_token)).toMatchObject({ status: 400 });
  await tab.page.goto(proposal.approvalUrl);
  expect(await tab.text()).toContain('was revoked or has expired. Nobody can approve it.');
  expect(await tab.page.getByRole('button', { name: 'Approve' }).count()).toBe(0);
  expect((await app.decide(proposal)).status).toBe(403);
  expect(await app.meta.writes()).toEqual([]);
});

test('a code needs its verifier, works once, and is not given when the person cancels', async () => {
  const app = shared;
  const { desktop, tab, client_id } = await connect(app);
  const authorize = async (button: string) => {
    await tab.page.goto(String(desktop.authorizationUrl));
    return new URL(await answer(tab, button)).searchParams;
  };
  const redeem = (back: URLSearchParams, code_verifier: string) => {
    const grant = { grant_type: 'authorization_code', client_id, redirect_uri: desktop.redirectUrl };
    return post(app, 'token', new URLSearchParams({ ...grant, code: back.get('code') ?? '', code_verifier }));
  };

  expect(Object.fromEntries(await authorize('Cancel'))).toMatchObject({ error: 'access_denied', state: 'some-state' });
  expect(await redeem(await authorize('Allow'), 'x'.repeat(43))).not.toHaveProperty('access_token');
  const back = await authorize('Allow');
  expect(await redeem(back, desktop.codeVerifier())).toHaveProperty('access_token');
  expect(await redeem(back, desktop.codeVerifier())).toMatchObject({ error: 'invalid_grant' });

  const changed = async (name: string, value: string) => {
    const url = new URL(String(desktop.authorizationUrl));
    url.searchParams.set(name, value);
    await tab.page.goto(url.href);
    return tab.page.url();
  };
  expect(await changed('code_challenge', '')).toContain('error=invalid_request');
  expect(await changed('redirect_uri', new URL('/elsewhere', desktop.redirectUrl).href)).toContain('/sign-in/problem');
  expect(await changed('redirect_uri', 'http://127.0.0.1:1/callback')).toContain('/oauth/consent');
});

test('a consent that is no longer the signed request says to start again', async () => {
  const app = shared;
  const { desktop, tab } = await connect(app);
  await tab.page.goto(String(desktop.authorizationUrl));
  await tab.page.goto(tab.page.url().replace(/\bexp=\d+/, 'exp=1'));
  await tab.press('Allow');
  await expect.poll(tab.text).toContain('Start again from your client');
});

test('a client is known by its metadata document, without registering', async () => {
  const app = shared;
  const documentUrl = 'https://client.example/oauth.json';
  const { agent, client_id, consentText } = await connect(app, (desktop) => {
    desktop.clientMetadataUrl = documentUrl;
    app.deps.fetchPublic = async (url) =>
      Response.json({ ...desktop.clientMetadata, client_id: String(url), grant_types: ['authorization_code'] });
  });
  expect(client_id).toBe(documentUrl);
  expect(consentText).toContain('That name comes from client.example');
  expect((await agent.raw('accounts_list', {})).status).toBe(200);
});

test('registration takes the return addresses of real clients, and refuses unsafe ones', async () => {
  const app = shared;
  const statusFor = async (uri: string) =>
    (
      await post(
        app,
        'register',
        JSON.stringify({ client_name: 'Odd\u0000name', redirect_uris: [uri], token_endpoint_auth_method: 'none' }),
      )
    ).status;
  for (const uri of [
    'https://client.example/callback',
    'http://localhost:33418/callback',
    'http://127.0.0.1:33418',
    'cursor://anysphere.cursor-mcp/oauth/callback',
  ])
    expect([uri, await statusFor(uri)]).toEqual([uri, 201]);
  for (const uri of ['http://client.example/callback', 'javascript:alert(1)', 'not an address'])
    expect([uri, await statusFor(uri)]).toEqual([uri, 400]);
});

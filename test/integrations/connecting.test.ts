import { inspect } from 'node:util';
import { sql } from 'kysely';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { present } from '../../src/domain/collections.js';
import { DAY, MINUTE } from '../../src/domain/time.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { startSandbox } from '../../src/sandbox/server.js';
import { accessOf } from '../../src/services/access/account-client.js';
import { connectProvider } from '../../src/services/integrations/connect.js';
import { listConnections, updateConnection } from '../../src/store/integrations/connections.js';
import { syncWorkflowId } from '../../src/workflows/names.js';
import { type App, startApp } from '../support/app.js';
import { MetaSide } from '../support/meta.js';
import { metaAppAt, newOwner } from './owner.js';

const cleanup = new Cleanup();
let app: App;
let meta: MetaSide;
beforeAll(async () => {
  // A second sandbox is the real Meta of these tests.
  const real = await startSandbox({ metaAccounts: 1, clock: { now: () => app?.clock.now() ?? new Date() } });
  cleanup.add(real.close);
  meta = new MetaSide(real.url);
  app = await startApp({ env: metaAppAt(real.url) }, cleanup);
});
afterAll(() => cleanup.run());
// The sandbox has one Meta user, and their token is not revoked while another workspace holds one.
afterEach(() =>
  app.deps.db
    .updateTable('connections')
    .set({ disconnectedAt: app.clock.now() })
    .where('baseUrl', 'is', null)
    .execute(),
);

async function storedSecret(workspaceId: string) {
  const connection = present((await listConnections(app.deps.db, { workspaceId }))[0], 'connection');
  return accessOf(app.deps, connection.id, connection).secret;
}

/** Every row of every table, and every payload that a sync left in Temporal. */
async function everythingKept(): Promise<string> {
  const { db } = app.deps;
  const rows = (await db.introspection.getTables()).map(({ name }) => sql`select * from ${sql.id(name)}`.execute(db));
  const histories = (await db.selectFrom('syncJobs').select('id').execute()).map(({ id }) =>
    app.temporal.workflow.getHandle(syncWorkflowId(id)).fetchHistory(),
  );
  const decoded = JSON.stringify(await Promise.all(histories), (key, value) =>
    key === 'data' && typeof value === 'string' ? Buffer.from(value, 'base64').toString() : value,
  );
  expect(decoded).toContain('jobId');
  return JSON.stringify(await Promise.all(rows)) + decoded;
}

test('Facebook Login connects, its token shows up nowhere, and disconnecting revokes it', async () => {
  const logged = (['debug', 'info', 'warn', 'error'] as const).map((level) => vi.spyOn(app.deps.log, level));
  const { agent, visitor, workspace, ...owner } = await newOwner(app, 'login');
  expect((await agent.call('integrations_catalog')).providers).toMatchObject([
    { provider: 'meta', authentication: ['oauth', 'token'] },
    { provider: 'google_ads', authentication: ['token'] },
    { provider: 'google_drive', authentication: ['token'] },
    ...['shopify', 'stripe', 'revenuecat', 'posthog', 'klaviyo', 'ga4'].map((provider) => ({
      provider,
      authentication: ['token'],
    })),
  ]);
  const callback = await owner.logIn(await owner.newLink());
  const elsewhere = await app.signIn(owner.email);
  expect((await elsewhere.open(callback)).status).toBe(403);
  const page = await visitor.open(callback);
  expect(page).toMatchObject({ status: 200, html: expect.stringContaining('<h1>Connected</h1>') });
  expect((await visitor.open(callback)).status).toBe(404);

  await expect.poll(owner.syncsDone).toBe(true);
  const [{ connectionId }] = await owner.connections();
  const detail = await agent.call('integrations_detail', { connectionId });
  expect(detail).toMatchObject({ status: 'connected', method: 'oauth', capabilities: ['read', 'change'] });
  expect(detail.accounts).toMatchObject([{ enabled: true, coveredFrom: expect.any(String) }]);
  expect(detail.trend).toHaveLength(14);

  const { accessToken = '', appSecret = '' } = await storedSecret(workspace.id);
  await meta.inject({ kind: 'revoked_token' });
  await agent.call('integrations_sync', { provider: 'meta', connectionId });
  await expect
    .poll(owner.connections)
    .toMatchObject([{ status: 'failing', lastError: expect.stringContaining('190') }]);
  // The results of the calls above are in the database, as the connection's history.
  const seen = [
    page.html,
    await everythingKept(),
    ...logged.flatMap(({ mock }) => inspect(mock.calls, { depth: null })),
  ];
  expect([accessToken, appSecret].map((secret) => seen.join().includes(secret))).toEqual([false, false]);

  expect(await agent.call('integrations_disconnect', { provider: 'meta', connectionId })).toMatchObject({
    revokedAtProvider: true,
  });
  expect((await meta.request('GET', 'me', { access_token: accessToken })).body.error.code).toBe(190);
  expect([await storedSecret(workspace.id), await owner.connections()]).toEqual([{}, []]);
  expect((await agent.call('accounts_list')).accounts).toEqual([]);
  await expect(agent.call('integrations_update', { connectionId })).rejects.toThrow('not_found: connectionId');

  await visitor.submit(await owner.newLink(), { token: 'sandbox' });
  expect((await agent.call('accounts_list')).accounts).toMatchObject([{ id: detail.accounts[0].id }]);
  await expect.poll(owner.syncsDone).toBe(true);
});

test('a link survives a wrong token and a refused login, and then works once', async () => {
  const { visitor, ...owner } = await newOwner(app, 'paste');
  const link = await owner.newLink();
  expect((await visitor.open(link)).html).toContain('Connect Meta to paste');
  for (const [token, said] of [
    ['EAAwrong', 'did not accept the token (code 190)'],
    ['"EAAwrong"', 'not a Meta token'],
  ] as const) {
    const refused = await visitor.submit(link, { token });
    expect(refused).toMatchObject({ status: 400, html: expect.stringContaining(said) });
    expect(refused.html).not.toContain('EAAwrong');
  }
  const declined = (await owner.logIn(link)).replace(/code=\w+/, 'error=access_denied');
  expect((await visitor.open(declined)).html).toContain('did not give access');
  await meta.inject({ kind: 'transient', path: 'debug_token' });
  expect((await visitor.submit(link, { token: 'sandbox' })).html).toContain('did not say when the token expires');
  expect(await owner.connections()).toEqual([]);

  const twice = await Promise.all([1, 2].map(() => visitor.submit(link, { token: ' sandbox ' })));
  expect(twice.map(({ status }) => status).sort()).toEqual([200, 404]);
  expect(await owner.connections()).toMatchObject([{ accountCount: 1, tokenExpiresAt: null }]);
  await expect.poll(owner.syncsDone).toBe(true);
});

test('a link is for one person, signed in, while an admin, for ten minutes', async () => {
  const admin = await app.addMember('admin');
  const visitor = await app.signIn(admin.email);
  const { setupUrl } = await admin.agent.call('integrations_connect', { provider: 'meta' });
  const withKey = await fetch(setupUrl, { headers: { authorization: `Bearer ${admin.key}` }, redirect: 'manual' });
  expect(withKey.headers.get('location')).toMatch(/^\/sign-in/);
  expect((await (await app.signIn()).submit(setupUrl, { token: 'sandbox' })).status).toBe(404);
  await admin.setRole('member');
  expect((await visitor.submit(setupUrl, { token: 'sandbox' })).status).toBe(403);
  await admin.setRole('admin');
  expect((await visitor.open(setupUrl)).status).toBe(200);
  app.clock.advanceWithoutTimers(10 * MINUTE);
  expect((await visitor.submit(setupUrl, { token: 'sandbox' })).status).toBe(404);
});

test("renewing with another user's token retires the connection that it leaves empty", async () => {
  const { agent, visitor, ...owner } = await newOwner(app, 'handover');
  await visitor.submit(await owner.newLink(), { token: 'sandbox' });
  const [{ connectionId }] = await owner.connections();
  // The sandbox has one user, so the stored connection becomes the other's.
  await updateConnection(app.deps.db, connectionId, { externalId: '100000000000002' });
  await visitor.submit((await agent.call('integrations_update', { connectionId })).setupUrl, { token: 'sandbox' });
  expect(await owner.connections()).toMatchObject([{ accountCount: 1 }]);
  expect(await storedSecret(owner.workspace.id)).toEqual({});
  await expect.poll(owner.syncsDone).toBe(true);
});

test('a renewal adds no account that was left out', async () => {
  const several = await startSandbox({ metaAccounts: 2 });
  cleanup.add(several.close);
  const other = await startApp({ env: metaAppAt(several.url) });
  const { agent, visitor, workspace, connections } = await newOwner(other, 'chosen');
  const access = { secret: { accessToken: 'sandbox' }, baseUrl: null };
  await connectProvider(other.deps, { workspace, platform: 'meta', access, only: ['act_1000000002'] });
  const [{ connectionId }] = await connections();

  const { setupUrl } = await agent.call('integrations_update', { connectionId });
  expect((await visitor.submit(setupUrl, { token: 'sandbox' })).status).toBeLessThan(400);
  expect((await agent.call('accounts_list')).accounts).toMatchObject([{ externalId: 'act_1000000002' }]);
});

test('a token is warned about two weeks before it expires, until it is renewed', async () => {
  const { agent, visitor, ...owner } = await newOwner(app, 'expiry');
  await visitor.open(await owner.logIn(await owner.newLink()));
  await expect.poll(owner.syncsDone).toBe(true);
  app.clock.advanceWithoutTimers(45 * DAY);
  const [{ connectionId, warning, tokenExpiresAt }] = await owner.connections();
  expect(warning).toBeUndefined();

  app.clock.advanceWithoutTimers(2 * DAY);
  const warned = [{ warning: expect.stringContaining(`expires on ${tokenExpiresAt.slice(0, 10)}`) }];
  expect(await owner.connections()).toMatchObject(warned);
  expect((await agent.call('accounts_list')).accounts).toMatchObject(warned);
  app.clock.advanceWithoutTimers(14 * DAY);
  expect(await owner.connections()).toMatchObject([{ status: 'expired' }]);

  await visitor.open(await owner.logIn((await agent.call('integrations_update', { connectionId })).setupUrl));
  const renewed = await owner.connections();
  expect(renewed).toMatchObject([{ connectionId, status: 'connected' }]);
  expect(renewed[0].warning).toBeUndefined();

  // Another workspace holds a token of the same Meta user, and revoking would end that too.
  const other = await newOwner(app, 'sharing');
  await other.visitor.submit(await other.newLink(), { token: 'sandbox' });
  await expect.poll(other.syncsDone).toBe(true);
  expect(await agent.call('integrations_disconnect', { provider: 'meta', connectionId })).toMatchObject({
    revokedAtProvider: false,
  });
});

test('Facebook Login takes a code once, and gives no token without one', async () => {
  const client = { client_id: 'sandbox', client_secret: 'sandbox-app-secret' };
  const redirect_uri = 'http://127.0.0.1:1/back';
  const query = new URLSearchParams({ client_id: 'sandbox', redirect_uri });
  const { headers } = await fetch(`${meta.url}/meta/v27.0/dialog/oauth?${query}`, { redirect: 'manual' });
  const code = new URL(headers.get('location') ?? '').searchParams.get('code');
  const exchange = async (params: object) =>
    (await meta.request('GET', 'oauth/access_token', { ...client, ...params })).status;
  const granted = { code, redirect_uri };
  expect([await exchange({}), await exchange(granted), await exchange(granted)]).toEqual([400, 200, 400]);
});

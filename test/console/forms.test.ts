import { sql } from 'kysely';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { present } from '../../src/domain/collections.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { authenticate } from '../../src/services/access/credentials.js';
import { thumbnailOf } from '../../src/services/changes/thumbnails.js';
import { watchForRestore } from '../../src/services/installation/restore-hold.js';
import { currentPolicy } from '../../src/store/changes/policies.js';
import { findProposal } from '../../src/store/changes/proposals.js';
import { inTransaction } from '../../src/store/database.js';
import { heldSince, lockHold, setHold } from '../../src/store/installation/restores.js';
import { currentStandard } from '../../src/store/reporting/standards.js';
import { findSignal } from '../../src/store/signals/signals.js';
import { newOwner } from '../integrations/owner.js';
import { type App, startApp } from '../support/app.js';
import { WORKSPACE_PAGES } from '../support/console-pages.js';
import type { Visitor } from '../support/visitor.js';

const cleanup = new Cleanup();
let app: App;
let owner: Visitor;
beforeAll(async () => {
  app = await startApp({ sandbox: { metaAccounts: 2, metaCampaigns: 14 }, sources: ['shopify'] }, cleanup);
  owner = await app.signIn();
}, 120_000);
afterAll(() => cleanup.run());

const pagesOf =
  ({ ready, workspace }: App) =>
  (path: string) =>
    `${ready.url}/workspaces/${workspace.id}${path}`;
const at = (path: string) => pagesOf(app)(path);
const signedInAs = async (...member: Parameters<App['addMember']>) =>
  app.signIn((await app.addMember(...member)).email);
const secretIn = (html: string) => /<code>(cs_\w+_[\w-]+)<\/code>/.exec(html)?.[1] ?? '';

test('policy takes what was changed, keeps what was typed when it refuses, and inherits a blank', async () => {
  // Its own, since it counts the policy's versions.
  const app = await startApp();
  const owner = await app.signIn();
  const at = pagesOf(app);
  const save = (fields: Record<string, string>, query = '') => owner.submit(at(`/policy/save${query}`), fields);
  const policy = () => currentPolicy(app.deps.db, app.workspace.id);
  const refused = await save({ windowHours: '48', dailyBudgetCeiling: '"lots"' });
  expect(refused.status).toBe(400);
  expect(refused.html).toMatch(
    /name="dailyBudgetCeiling"[^>]*aria-invalid[^>]*value="&quot;lots&quot;".*name="windowHours"[^>]*value="48"/s,
  );
  expect((await policy()).version).toBe(0);

  await save({ windowHours: '48', increaseNeedsResults: 'false', largeChangeApprover: 'second_person' });
  await save({ protectedEntities: '12, 34', windowHours: '' }, `?account=${app.account.id}`);
  // A page that was opened before those edits changes only what its reader did.
  await save({ windowHours: '', 'was.windowHours': '', increaseNeedsResults: '', 'was.increaseNeedsResults': 'false' });
  expect(await policy()).toEqual({
    version: 3,
    workspace: { windowHours: 48, largeChangeApprover: 'second_person' },
    accounts: { [app.account.id]: { protectedEntities: ['12', '34'] } },
  });

  await owner.submit(at('/standard/save'), { unwantedNetworks: 'none', maxFrequency: '5.5' });
  expect((await currentStandard(app.deps.db, app.workspace.id)).workspace).toEqual({
    unwantedNetworks: [],
    maxFrequency: 5.5,
  });
});

test('each form refuses the roles that its tool or command would', async () => {
  const [member, limited, admin] = [
    await signedInAs('member'),
    await signedInAs('admin', { accountIds: [app.account.id] }),
    await signedInAs('admin'),
  ];
  const [{ connectionId }] = (await app.agent.call('integrations_status')).connections;
  const own = { id: app.account.id, accountId: app.account.id };
  await owner.submit(at('/members/invite'), { email: 'heir@example.com', role: 'owner', access: 'all' });
  const invitation = await app.deps.db.selectFrom('invitations').select('id').executeTakeFirstOrThrow();
  const cases: [Visitor, string, Record<string, string>?][] = [
    [member, '/accounts/freeze', own],
    [member, '/accounts/sync', own],
    [member, '/accounts/disable', own],
    [member, '/connections/hook', { name: 'Mine' }],
    [member, '/start/sample'],
    [limited, '/accounts/freeze'],
    [limited, '/accounts/pacing/targets', { client: 'Mine', accountIds: app.account.id }],
    [limited, '/integrations/connect', { id: 'meta' }],
    [limited, `/integrations/${connectionId}/disconnect`, { provider: 'meta' }],
    [limited, '/signals/pause'],
    [limited, '/signals/rotate'],
    [limited, '/standard/save', { maxFrequency: '9' }],
    [admin, '/members/withdraw-invitation', invitation],
    [admin, '/policy/save', { approver: 'any_admin' }],
  ];
  for (const [visitor, path, fields] of cases) expect((await visitor.submit(at(path), fields)).status, path).toBe(403);

  const upload = async (visitor: Visitor, formToken?: string) => {
    const token = formToken ?? /name="formToken" value="(\w+)"/.exec((await visitor.open(at(''))).html)?.[1] ?? '';
    const headers = { cookie: visitor.cookie, 'x-form-token': token };
    return (
      await fetch(at(`/launches/media/file?accountId=${app.account.id}&name=a.png`), {
        method: 'POST',
        headers,
        body: '',
      })
    ).status;
  };
  expect([await upload(member), await upload(admin, 'guess'), await upload(admin)]).toEqual([403, 403, 400]);
});

test('no page tells a limited member of another account, or anyone of another workspace', async () => {
  const [other, mine] = [app.account, present(app.accounts[1], 'second account')];
  const target = await app.campaign('Retargeting', other);
  await app.approve(app.agent.shiftBudget(target, -5));
  await app.agent.shiftBudget(target, -5);
  await app.setPolicy({ protectedEntities: [target.entityId] });
  await app.agent.call('accounts_targets', {
    operation: 'set',
    client: 'Secret client',
    accountIds: [other.id],
    monthlyBudget: 9000,
  });
  const [limited, stranger] = [
    await signedInAs('admin', { accountIds: [mine.id] }),
    (await newOwner(app, 'stranger')).visitor,
  ];
  const { datasetId } = present(await findSignal(app.deps.db, { workspaceId: app.workspace.id }), 'Signal');

  for (const path of [...WORKSPACE_PAGES, `/policy?account=${mine.id}`, '/history.csv']) {
    const { html, status } = await limited.open(at(path));
    expect(status, path).toBeLessThan(500);
    for (const secret of [
      other.name,
      other.id,
      other.externalId,
      target.entityId,
      datasetId,
      'Secret client',
      'class="count"',
    ])
      expect(html, path).not.toContain(secret);
    expect((await stranger.open(at(path))).status, path).toBe(404);
  }
  expect((await limited.submit(at('/accounts/freeze'), { id: other.id })).status).toBe(400);
  await app.setPolicy({ protectedEntities: [] });
});

test('a token acts as whoever issued it, is shown once, and only they or an admin can revoke it', async () => {
  const [member, colleague] = [await signedInAs('member'), await signedInAs('member')];
  const { html } = await member.submit(at('/connections/token'), {
    name: 'Reports',
    accountId: app.account.id,
    tier: 'write',
    days: '2',
  });
  const principal = present(await authenticate(app.deps, secretIn(html)), 'principal');
  expect(principal).toMatchObject({ role: 'member', accountIds: [app.account.id], credentialKind: 'account_token' });
  expect((await member.open(at('/connections'))).html).not.toContain(secretIn(html));

  await colleague.submit(at('/connections/revoke'), { id: principal.credentialId });
  expect(await authenticate(app.deps, secretIn(html))).toBeDefined();
  await owner.submit(at('/connections/revoke'), { id: principal.credentialId });
  expect(await authenticate(app.deps, secretIn(html))).toBeUndefined();
});

test('an undo that is sent twice is proposed once', async () => {
  const { approvalUrl } = await app.approve(app.agent.shiftBudget(await app.campaign('Guides'), -10));
  const undo = () => owner.submit(`${approvalUrl}/undo`, { formKey: 'one showing' });
  const [first, second] = await Promise.all([undo(), undo()]);
  expect([first.location, second.location]).toEqual([expect.stringMatching(/^\/actions\//), first.location]);
});

test('targets are set and cleared, and a Signal is deleted, set up again and changed', async () => {
  // Its own, since other tests need the Signal as it was set up.
  const app = await startApp({ sandbox: { metaAccounts: 2 } });
  const owner = await app.signIn();
  const at = pagesOf(app);
  const account = present(app.accounts[1], 'second account');
  const targets = async () =>
    (await app.agent.call('accounts_targets', { operation: 'list' })).clients.find(
      ({ client }: { client: string }) => client === 'Berlin',
    );
  const fields = { client: 'Berlin', accountIds: account.id, monthlyBudget: '12000.50', targetCpa: '20' };
  await owner.submit(at('/accounts/pacing/targets'), fields);
  expect(await targets()).toMatchObject({ monthlyBudget: 12000.5, targetCpa: 20, currency: 'EUR' });
  await owner.submit(at('/accounts/pacing/targets'), { ...fields, targetCpa: '' });
  expect(await targets()).toMatchObject({ monthlyBudget: 12000.5, targetCpa: null });

  const signal = () => findSignal(app.deps.db, { workspaceId: app.workspace.id });
  await owner.submit(at('/signals/delete'));
  const settings = {
    account: account.id,
    dataset: (await app.meta.assets(account.externalId)).pixelId,
    hostname: 'events.example.com',
    origin: 'https://a.example.com\r\nhttps://b.example.com',
  };
  const refused = await owner.submit(at('/signals/create'), { ...settings, hostname: 'https://events.example.com' });
  expect(refused.html).toMatch(/name="hostname"[^>]*aria-invalid.*https:\/\/b.example.com<\/textarea>/s);
  expect(secretIn((await owner.submit(at('/signals/create'), settings)).html)).toMatch(/^cs_signal_/);
  await owner.submit(at('/signals/update'), { ...settings, origin: '', retentionDays: '60' });
  expect(await signal()).toMatchObject({
    accountId: account.id,
    hostname: 'events.example.com',
    allowedOrigins: [],
    retentionDays: 60,
  });
  expect((await owner.submit(at('/signals/check'))).status).toBe(303);
});

test('a store is disconnected, and what it imported is deleted when asked', async () => {
  const status = () => app.agent.call('integrations_status');
  const { connectionId: id } = (await status()).connections.find(
    ({ provider }: { provider: string }) => provider === 'shopify',
  );
  await owner.submit(at(`/integrations/${id}/disconnect`), { provider: 'shopify' });
  expect((await owner.open(at('/integrations'))).html).toContain('Delete the data');
  await owner.submit(at('/integrations/delete-data'), { id, provider: 'shopify' });
  expect((await status()).disconnectedWithData).toBeUndefined();
});

test('the history pages through the same changes as its export, and a faulty filter can be put right', async () => {
  for (const { id: accountId, externalId } of app.accounts) {
    const ads = (await app.meta.list(`${externalId}/ads`, 'status')).filter(({ status }) => status === 'ACTIVE');
    const rows = ads.map(({ id }) => ({ accountId, entityType: 'ad', entityId: id, status: 'PAUSED' }));
    await app.approve(app.agent.propose('changes_propose', { rows }));
  }
  const timesIn = async (path: string, pattern: RegExp) =>
    [...(await owner.open(at(path))).html.matchAll(pattern)].map(([, time]) => time);
  const exported = await timesIn('/history.csv?from=&person=', /^(\d{4}-[^,]+),/gm);
  expect(exported.length).toBeGreaterThan(30);
  const pages = await Promise.all([1, 2].map((page) => timesIn(`/history?page=${page}`, /<time datetime="([^"]+)"/g)));
  expect(pages.flat()).toEqual(exported.slice(0, 60));
  // Taking the NUL out of the encoded text would leave another.
  expect((await owner.open(at('/history?person=a%0%000'))).status).toBe(200);
  expect((await owner.open(at('/history?entityId=abc'))).html).toMatch(
    /name="entityId"[^>]*value="abc".*a string of digits/s,
  );
});

test('the catalogue is searched by any words, and every tool has a page', async () => {
  const namesIn = async (query: string) =>
    [...(await owner.open(at(`/tools?${query}`))).html.matchAll(/href="[^"]*(\/tools\/[^"]+)"/g)].map(([, path = '']) =>
      path.replaceAll('&amp;', '&'),
    );
  expect(await namesIn('q=UNDO+applied')).toContain('/tools/actions_undo?q=UNDO+applied');
  expect(await namesIn('q=no-such-words')).toEqual([]);
  const all = [...(await namesIn('')), ...(await namesIn('catalogue=account'))];
  expect(all).toHaveLength((await app.agent.client.listTools()).tools.length + 12);
  for (const path of all) expect((await owner.open(at(path))).status, path).toBe(200);
});

test("a sandbox's picture is not fetched from outside", async () => {
  const { actionId } = await app.agent.shiftBudget(await app.campaign('Retargeting'), -5);
  const proposal = present(await findProposal(app.deps.db, actionId), 'proposal');
  const pictures = { 7: 'https://images.example.com/7' };
  Object.assign(present(proposal.plan.rows[0]?.steps[0], 'step'), { op: 'atomic', pictures });
  const fetchPublic = async () => new Response('', { headers: { 'content-type': 'image/png' } });
  expect(await thumbnailOf({ ...app.deps, fetchPublic }, proposal, '7')).toBeNull();
});

test('every page says so while writing is held after a restore, and a worker that saw the hold does not undo a resume', async () => {
  await app.deps.db.updateTable('installation').set({ restoredAt: app.clock.now() }).execute();
  for (const path of ['', '/policy']) expect((await owner.open(at(path))).html).toContain('restored from a backup');

  const { db } = app.deps;
  const waiting = sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock' and query like '%installation%'`;
  const [watching] = await inTransaction(db, async (transaction) => {
    await lockHold(transaction);
    await setHold(transaction, null);
    const begun = watchForRestore(app.deps, app.settings.COUNTERSIGN_DATA_DIR);
    await expect.poll(async () => (await waiting.execute(db)).rows).not.toEqual([]);
    return [begun];
  });
  await watching;
  expect(await heldSince(db)).toBeNull();
});

import { OAuth2Server } from 'oauth2-mock-server';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Role } from '../../src/domain/access/principal.js';
import { present } from '../../src/domain/collections.js';
import { DAY } from '../../src/domain/time.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { authenticate, issueCredential } from '../../src/services/access/credentials.js';
import { invite } from '../../src/services/access/invitations.js';
import { requireMember } from '../../src/services/access/people.js';
import { decideByHook } from '../support/agent.js';
import { type App, startApp, testCleanup } from '../support/app.js';
import { type Tab, useBrowser } from '../support/browser.js';

const open = useBrowser();
const cleanup = new Cleanup();
/** For the tests that leave the workspace's settings and the clock alone. Passkeys need its host name. */
let shared: App;
beforeAll(async () => {
  shared = await startApp({ hostName: 'localhost', sandbox: { metaAccounts: 2 } }, cleanup);
});
afterAll(() => cleanup.run());

const PASSWORD = 'a long enough password';
const membersUrl = ({ deps, workspace }: App) => `${deps.publicUrl}/workspaces/${workspace.id}/members`;

async function join({ page, press }: Tab) {
  await page.getByLabel('password').fill(PASSWORD);
  await press('Join');
}

async function plugInAuthenticator({ page }: Pick<Tab, 'page'>) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('WebAuthn.enable');
  await devtools.send('WebAuthn.addVirtualAuthenticator', {
    options: {
      protocol: 'ctap2',
      transport: 'internal',
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  });
}

test("an agency's client is invited to one account, and sees and approves only its proposals", async () => {
  const app = await startApp({ sandbox: { metaAccounts: 2 } });
  const other = present(app.accounts[1], 'second account');
  await app.setPolicy({ approver: 'any_admin' }, app.account.id);
  const theirs = await app.agent.shiftBudget(await app.campaign('Guides'), 5);
  const notTheirs = await app.agent.shiftBudget(await app.campaign('Guides', other), 5);

  const owner = await open(app.ready.signInUrl);
  await owner.page.goto(membersUrl(app));
  const form = owner.page.locator('section', { hasText: 'Invite someone' });
  await form.getByLabel('Email').fill('Client@Example.com');
  await form.getByLabel(/^Admin/).check();
  await form.getByLabel(app.account.name).check();
  await owner.press('Make an invitation link');
  const link = await owner.page.locator('[role=status] code').innerText();

  const client = await open(link);
  await join(client);
  await expect.poll(() => client.page.getByRole('link', { name: /Daily budget/ }).count()).toBe(1);
  for (const url of [notTheirs.approvalUrl, membersUrl(app), link])
    expect((await client.page.goto(url))?.status(), url).toBe(404);
  await client.page.goto(theirs.approvalUrl);
  await client.press('Approve');
  expect((await app.agent.finished(theirs)).status).toBe('landed');

  await owner.page.goto(membersUrl(app));
  await owner.page
    .getByRole('listitem')
    .filter({ hasText: 'client@example.com' })
    .getByText('Change or remove')
    .click();
  await owner.press('Remove');
  await expect.poll(owner.text).not.toContain('client@example.com');
  // Not a navigation, which would race the open page's own refresh.
  expect((await client.page.request.get(theirs.approvalUrl)).status()).toBe(404);
});

test('an invitation expires, falls with its inviter, yields only to who could grant it, and sets no existing password', async () => {
  const app = await startApp();
  const { deps, workspace } = app;
  const seat = { role: 'member', accountIds: null } as const;
  const accept = async (link: string) =>
    (await fetch(link, { method: 'POST', body: new URLSearchParams({ password: PASSWORD }), redirect: 'manual' }))
      .status;

  const admin = await app.addMember('admin');
  const visitor = await app.signIn(admin.email);
  const ask = (role: string) =>
    visitor.submit(`${membersUrl(app)}/invite`, { email: 'new@example.com', role, access: 'all' });
  expect((await ask('owner')).status).toBe(403);
  const asOwner = await invite(deps, workspace, null, 'heir@example.com', { ...seat, role: 'owner' });
  const demotion = { email: 'Heir@example.com', role: 'member', access: 'all' };
  expect(await visitor.submit(`${membersUrl(app)}/invite`, demotion)).toMatchObject({
    status: 403,
    html: expect.stringContaining('Only an owner can replace'),
  });
  expect((await fetch(asOwner)).status).toBe(200);
  await (await app.signIn()).submit(`${membersUrl(app)}/invite`, demotion);
  expect((await fetch(asOwner)).status).toBe(404);

  const fromAdmin = /<code>(.*?)<\/code>/.exec((await ask('member')).html)?.[1] ?? '';
  expect((await fetch(fromAdmin)).status).toBe(200);
  await admin.setRole(null);
  expect(await accept(fromAdmin)).toBe(404);

  expect(await accept(await invite(deps, workspace, null, admin.email, seat))).toBe(409);

  const late = await invite(deps, workspace, null, 'late@example.com', seat);
  app.clock.advanceWithoutTimers(7 * DAY + 1);
  expect(await accept(late)).toBe(404);
});

test('nobody can sign up, or use a route of the auth library that is not ours', async () => {
  const { deps } = shared;
  const body = JSON.stringify({ email: 'stranger@example.com', password: PASSWORD, name: 'x', slug: 'x' });
  for (const path of ['sign-up/email', 'sign-in/magic-link', 'organization/create', 'oauth2/create-client']) {
    const headers = { 'content-type': 'application/json' };
    expect((await fetch(`${deps.publicUrl}/auth/${path}`, { method: 'POST', headers, body })).status, path).toBe(404);
  }
});

test('where members may propose, an admin approves and the member cannot', async () => {
  const app = await startApp();
  const [member, target] = [await app.addMember('member'), await app.campaign('Guides')];
  await expect(member.agent.shiftBudget(target, 5)).rejects.toThrow(/forbidden/);

  await (await app.signIn()).submit(`${membersUrl(app)}/members-propose`, { membersPropose: 'on' });
  const proposal = await member.agent.shiftBudget(target, 5);
  const asMember = await (await app.signIn(member.email)).submit(`${proposal.approvalUrl}/decide`, {
    decision: 'approve',
    planHash: proposal.planHash,
  });
  expect(asMember.status).toBe(403);
  expect((await app.approve(proposal)).status).toBe('landed');
});

test('a person adds a passkey, and signs in with it until they remove it', async () => {
  const app = shared;
  const { page, press, text } = await open(app.ready.signInUrl);
  await plugInAuthenticator({ page });
  const signInAgain = async () => {
    await press('Sign out');
    await page.waitForURL(/sign-in/);
    await page.goto(`${app.deps.publicUrl}/account`);
    await press('Use a passkey');
  };

  await page.goto(`${app.deps.publicUrl}/account`);
  await press('Add a passkey');
  await page.getByText('Passkey added').waitFor();
  await signInAgain();
  await page.getByRole('heading', { name: 'Your account' }).waitFor();

  await press('Remove');
  await page.getByText('Passkey added').waitFor({ state: 'detached' });
  await signInAgain();
  await expect.poll(text).toContain('The passkey did not work');
});

test('whoever claimed an address by invitation keeps no way in once its real owner has proven it', async () => {
  const app = shared;
  const { deps, workspace } = app;
  const email = 'claimed@example.com';
  const claimant = await open(await invite(deps, workspace, null, email, { role: 'admin', accountIds: null }));
  await plugInAuthenticator(claimant);
  await join(claimant);
  await claimant.page.getByRole('link', { name: email }).click();
  await claimant.press('Add a passkey');
  await claimant.page.getByText('Passkey added').waitFor();
  const grant = {
    workspaceId: workspace.id,
    userId: (await requireMember(deps, workspace, email)).userId,
    name: 'Theirs',
  };
  const { token } = await issueCredential(deps, { ...grant, kind: 'workspace_key', scopes: ['read'] });

  expect((await (await app.signIn(email)).open(`${deps.publicUrl}/account`)).status).toBe(200);
  await claimant.page.reload();
  await claimant.press('Use a passkey');
  await expect.poll(claimant.text).toContain('The passkey did not work');
  expect(await authenticate(deps, token)).toBeUndefined();
});

test('a removed member has no way back by an older link, and their keys stay dead if they return', async () => {
  const app = shared;
  const { deps, workspace } = app;
  const member = await app.addMember('admin');
  const proposal = await app.agent.shiftBudget(await app.campaign('Retargeting'), 5);
  const inviteAs = (role: Role) => invite(deps, workspace, null, member.email, { role, accountIds: null });

  await member.setRole(null);
  expect((await decideByHook(member.hook, proposal)).status).toBe(404);
  const [older, newer] = [await inviteAs('admin'), await inviteAs('member')];
  expect((await fetch(older)).status).toBe(404);
  await member.setRole('member');
  expect((await member.agent.raw('accounts_list', {})).status).toBe(401);
  await member.setRole(null);
  expect((await fetch(newer)).status).toBe(404);
});

test('a proposal whose notes speak of another account is hidden from a limited member', async () => {
  const app = shared;
  const { agent } = await app.addMember('admin', { accountIds: [app.account.id] });
  const rows = [
    { ...(await app.campaign('Guides')), status: 'PAUSED' },
    { ...(await app.campaign('Guides', app.accounts[1])), status: 'ACTIVE' },
  ];
  const proposal = await app.agent.propose('changes_propose', { rows });
  expect(proposal.preview.notes).toEqual([expect.stringContaining('already active')]);
  await expect(agent.status(proposal)).rejects.toThrow(/not_found/);
  expect((await app.approve(proposal)).status).toBe('landed');
});

test('single sign-on lets in a member by a verified address, and gives a stranger nothing', async () => {
  const provider = new OAuth2Server();
  await provider.issuer.keys.generate('RS256');
  await provider.start(0, '127.0.0.1');
  testCleanup().add(() => provider.stop());
  provider.issuer.url = `http://127.0.0.1:${provider.address().port}`;
  let claims = {};
  provider.service.on('beforeTokenSigning', ({ payload }) => Object.assign(payload, claims));
  provider.service.on('beforeUserinfo', ({ body }) => Object.assign(body, claims));

  const app = await startApp({
    env: { COUNTERSIGN_OIDC_ISSUER: provider.issuer.url, COUNTERSIGN_OIDC_CLIENT_ID: 'countersign' },
  });
  const { email } = await app.addMember('admin');
  const { approvalUrl } = await app.agent.shiftBudget(await app.campaign('Guides'), 5);
  const signInAs = async (who: object) => {
    claims = who;
    const tab = await open(approvalUrl);
    await tab.press('Use single sign-on');
    await tab.page.waitForURL(({ pathname }) => pathname !== '/sign-in');
    return tab.text();
  };

  expect(await signInAs({ sub: 'claimant', email, email_verified: false })).toContain('Signing in could not go on');
  expect(await signInAs({ sub: 'stranger', email: 'stranger@example.com', email_verified: true })).not.toContain(
    'Guides',
  );
  expect(await signInAs({ sub: 'member', email, email_verified: true })).toContain('Guides');
});

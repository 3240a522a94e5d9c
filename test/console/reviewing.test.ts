import { afterAll, beforeAll, expect, test } from 'vitest';
import { MINUTE } from '../../src/domain/time.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { issueSignInLink } from '../../src/services/access/auth.js';
import { SANDBOX_OWNER } from '../../src/services/access/people.js';
import { type App, startApp } from '../support/app.js';
import { useBrowser } from '../support/browser.js';

const open = useBrowser();
const cleanup = new Cleanup();
/** No test changes a campaign that another uses. */
let app: App;
beforeAll(async () => {
  app = await startApp({}, cleanup);
});
afterAll(() => cleanup.run());

const newLink = () => issueSignInLink(app.auth, SANDBOX_OWNER);
const openSignedIn = async () => open(await newLink());

/** Returns a way to list the ids that are written to from now on. */
async function watchWrites() {
  const before = (await app.meta.writes()).length;
  return async () => (await app.meta.writes()).slice(before).map(({ id }) => id);
}

const proposeCut = async () => app.agent.shiftBudget(await app.adSet('Backpacks'), -5);

test('a person signs in, reads the change field by field, approves it and sees it land', async () => {
  const target = await app.campaign('Retargeting');
  const written = await watchWrites();
  const reason = '<img src=x onerror="document.title=1"> Good week';
  await app.agent.propose('campaigns_change_budget', {
    ...target,
    direction: 'increase',
    unit: 'amount',
    value: 20,
    reason,
  });
  const { page, press, text } = await openSignedIn();

  await page.getByRole('link', { name: /Daily budget of campaign.*Retargeting/ }).click();
  for (const shown of [
    'Sandbox key',
    'Sandbox: these accounts are simulated',
    'Demo store US (Meta)',
    '+USD 20.00',
    '30 minutes left',
    reason,
  ]) {
    expect(await text()).toContain(shown);
  }
  expect(await page.locator('del, ins').allInnerTexts()).toEqual(['USD 100.00', 'USD 120.00']);
  expect(await page.locator('img').count()).toBe(0);
  expect(await written()).toEqual([]);

  await press('Approve this change');
  await page.getByText('Landed', { exact: true }).waitFor();
  expect(await text()).toMatch(/Approved by owner@sandbox.invalid, on this page.*accepted by the platform/s);
  expect(await app.meta.field(target.entityId, 'daily_budget')).toBe('12000');
});

test('a person unticks a row of one batch, and declines another', async () => {
  const written = await watchWrites();
  const rows = [
    { ...(await app.campaign('Guides')), status: 'PAUSED' },
    { ...(await app.campaign('Newsletter')), status: 'PAUSED' },
  ];
  const [trimmed, declined] = [
    await app.agent.propose('changes_propose', { rows }),
    await app.agent.propose('changes_propose', { rows }),
  ];
  const { page, press } = await openSignedIn();

  await page.goto(trimmed.approvalUrl);
  await page.getByLabel('Newsletter').uncheck();
  await press('Approve the ticked changes');
  await page.getByText('Landed', { exact: true }).waitFor();
  await page.goto(declined.approvalUrl);
  await press('Decline');
  await page.getByText('Declined', { exact: true }).waitFor();
  expect(await written()).toEqual([rows[0]?.entityId]);
});

test('an expired proposal is prepared again in one click, from what the platform shows now', async () => {
  const target = await app.campaign('Prospecting');
  const proposal = await app.agent.shiftBudget(target, 20);
  await app.clock.advance(31 * MINUTE);
  await app.meta.post(target.entityId, { daily_budget: 22_000 });
  const { page, press, text } = await openSignedIn();

  await page.goto(proposal.approvalUrl);
  expect(await page.getByRole('button', { name: 'Approve' }).count()).toBe(0);
  await press('Prepare it again');
  await page.getByText('Awaiting approval').waitFor();
  expect(await text()).toContain('USD 220.00 to USD 240.00');
  const repeat = await (await app.signIn()).submit(`${proposal.approvalUrl}/prepare-again`);
  expect(page.url()).toBe(app.ready.url + repeat.location);
});

test('a link signs in once; a password then brings the person back to the proposal', async () => {
  const proposal = await proposeCut();
  const link = await newLink();
  const { page, press, text } = await open(link);
  await page.getByRole('link', { name: 'owner@sandbox.invalid' }).click();
  await page.getByLabel('New password').fill('a long enough password');
  await press('Save password');
  await page.getByText('Saved.').waitFor();
  await press('Sign out');
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();

  await page.goto(link);
  expect(await text()).toContain('has been used');
  await page.goto(proposal.approvalUrl);
  const signIn = async (password: string) => {
    await page.getByLabel('Email').fill('owner@sandbox.invalid');
    await page.getByLabel('Password').fill(password);
    await press('Sign in');
  };
  await signIn('not the password');
  await page.getByText('do not match').waitFor();
  await signIn('a long enough password');
  await page.waitForURL(proposal.approvalUrl);
  expect(await text()).toContain('Approve this change');
});

test("only the right person's own form can approve", async () => {
  const { agent, signIn, addMember, ready } = app;
  const written = await watchWrites();
  const proposal = await proposeCut();
  const url = `${proposal.approvalUrl}/decide`;
  const fields = { decision: 'approve', planHash: proposal.planHash, row: 'r1' };
  const [owner, admin] = [await signIn(), await signIn((await addMember('admin')).email)];

  const withKey = await fetch(url, {
    method: 'POST',
    body: new URLSearchParams(fields),
    headers: { authorization: `Bearer ${ready.sandbox?.workspaceKey}` },
    redirect: 'manual',
  });
  expect(withKey.headers.get('location')).toBe('/sign-in');
  expect((await owner.submit(url, { ...fields, formToken: 'guess' })).status).toBe(403);
  expect((await owner.submit(url, fields, { origin: 'http://127.0.0.1:1' })).status).toBe(403);
  expect((await admin.submit(url, fields)).status).toBe(403);
  const { html, headers } = await admin.open(proposal.approvalUrl);
  expect(html).not.toContain('Approve this change');
  expect(headers.get('content-security-policy')).toContain("frame-ancestors 'none'");
  expect((await agent.status(proposal)).status).toBe('awaiting_approval');
  expect(await written()).toEqual([]);
});

import { expect, test } from 'vitest';
import { MINUTE } from '../../src/domain/time.js';
import { type App, startApp } from '../support/app.js';
import { useBrowser } from '../support/browser.js';

const open = useBrowser();
const openSignedIn = ({ ready }: App) => open(ready.signInUrl);

test('a person signs in, reads the change field by field, approves it and sees it land', async () => {
  const app = await startApp();
  const target = await app.campaign('Retargeting');
  const reason = '<img src=x onerror="document.title=1"> Good week';
  await app.agent.propose('campaigns_change_budget', {
    ...target,
    direction: 'increase',
    unit: 'amount',
    value: 20,
    reason,
  });
  const { page, press, text } = await openSignedIn(app);

  await page.getByRole('link', { name: /Daily budget of campaign/ }).click();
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
  expect(await app.meta.writes()).toEqual([]);

  await press('Approve this change');
  await page.getByText('Landed', { exact: true }).waitFor();
  expect(await text()).toMatch(/Approved by owner@sandbox.invalid, on this page.*accepted by the platform/s);
  expect(await app.meta.field(target.entityId, 'daily_budget')).toBe('12000');
});

test('a person unticks a row of one batch, and declines another', async () => {
  const app = await startApp();
  const rows = [
    { ...(await app.campaign('Guides')), status: 'PAUSED' },
    { ...(await app.campaign('Retargeting')), status: 'PAUSED' },
  ];
  const [trimmed, declined] = [
    await app.agent.propose('changes_propose', { rows }),
    await app.agent.propose('changes_propose', { rows }),
  ];
  const { page, press } = await openSignedIn(app);

  await page.goto(trimmed.approvalUrl);
  await page.getByLabel('Retargeting').uncheck();
  await press('Approve the ticked changes');
  await page.getByText('Landed', { exact: true }).waitFor();
  await page.goto(declined.approvalUrl);
  await press('Decline');
  await page.getByText('Declined', { exact: true }).waitFor();
  expect((await app.meta.writes()).map(({ id }) => id)).toEqual([rows[0]?.entityId]);
});

test('an expired proposal is prepared again in one click, from what the platform shows now', async () => {
  const app = await startApp();
  const target = await app.campaign('Retargeting');
  const proposal = await app.agent.shiftBudget(target, 20);
  await app.clock.advance(31 * MINUTE);
  await app.meta.post(target.entityId, { daily_budget: 11_000 });
  const { page, press, text } = await openSignedIn(app);

  await page.goto(proposal.approvalUrl);
  expect(await page.getByRole('button', { name: 'Approve' }).count()).toBe(0);
  await press('Prepare it again');
  await page.getByText('Awaiting approval').waitFor();
  expect(await text()).toContain('USD 110.00 to USD 120.00');
  const repeat = await (await app.signIn()).submit(`${proposal.approvalUrl}/prepare-again`);
  expect(page.url()).toBe(app.ready.url + repeat.location);
});

test('a link signs in once; a password then brings the person back to the proposal', async () => {
  const app = await startApp();
  const proposal = await app.agent.shiftBudget(await app.campaign('Retargeting'), 20);
  const { page, press, text } = await openSignedIn(app);
  await page.getByRole('link', { name: 'owner@sandbox.invalid' }).click();
  await page.getByLabel('New password').fill('a long enough password');
  await press('Save password');
  await page.getByText('Saved.').waitFor();
  await press('Sign out');
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();

  await page.goto(app.ready.signInUrl);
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
  const { agent, campaign, signIn, addMember, ready, meta } = await startApp();
  const proposal = await agent.shiftBudget(await campaign('Retargeting'), 20);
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
  expect(await meta.writes()).toEqual([]);
});

test('guessing a password is slowed down', async () => {
  const { ready } = await startApp({ env: { COUNTERSIGN_RATE_LIMIT_SCALE: '0.2' } });
  const guess = () =>
    fetch(`${ready.url}/sign-in`, {
      method: 'POST',
      body: new URLSearchParams({ email: 'a@example.com', password: 'guess' }),
    });

  const replies = [await guess(), await guess(), await guess()];
  expect(replies.map(({ status }) => status)).toEqual([401, 401, 429]);
});

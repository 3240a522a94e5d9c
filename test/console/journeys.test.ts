import { randomBytes } from 'node:crypto';
import { stringify } from 'csv-stringify/sync';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { sha256 } from '../../src/domain/digest.js';
import { MINUTE } from '../../src/domain/time.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { issueSignInLink } from '../../src/services/access/auth.js';
import { createWorkspace, SANDBOX_OWNER } from '../../src/services/access/people.js';
import { tidyStaging } from '../../src/services/changes/staging.js';
import { HERO, PATIENCE, rigFor } from '../launcher/rig.js';
import { Agent } from '../support/agent.js';
import { type App, startApp } from '../support/app.js';
import { type Tab, useBrowser } from '../support/browser.js';
import { pngOf } from '../support/images.js';
import { flawsOf, PHONE, showOn } from '../support/inspect.js';
import type { Json } from '../support/meta.js';

const open = useBrowser();
const cleanup = new Cleanup();
let app: App;
beforeAll(async () => {
  app = await startApp({ sandbox: { metaCampaigns: 49, googleAccounts: 1 } }, cleanup);
}, 120_000);
afterAll(() => cleanup.run());

const signedIn = async (email = SANDBOX_OWNER) => open(await issueSignInLink(app.auth, email));
const follow = ({ page }: Tab, name: string | RegExp) => page.getByRole('link', { name }).first().click();
const untilLanded = ({ page }: Tab) => page.locator('.heading').getByText('Landed', { exact: true }).waitFor();
const budgetOf = async (id: string) => Number(await app.meta.field(id, 'daily_budget'));

test('the first run goes from a sample in the sandbox to an approved change in a workspace of your own', async () => {
  const trial = await open(app.ready.signInUrl);
  await follow(trial, 'Get started');
  await trial.press('propose a sample change');
  await trial.press('Approve this change');
  await untilLanded(trial);
  await follow(trial, 'Get started');
  await expect.poll(trial.text).toMatch(/Approve a first change\s+\(done\).*countersign workspace create/s);

  const workspace = await createWorkspace(app.deps, app.auth, 'My company', 'founder@example.com');
  expect((await trial.page.goto(`${app.ready.url}/workspaces/${workspace.id}/start`))?.status()).toBe(404);
  const tab = await signedIn('founder@example.com');
  const { page, press, text } = tab;
  await follow(tab, 'Get started');
  await expect.poll(text).toContain('0 of 3 done');
  await press('Connect Meta');
  await page.getByLabel('access token').fill('mistyped');
  await press('Connect with this token');
  await page.getByRole('alert').getByText('did not accept the token').waitFor();
  await page.getByLabel('access token').fill('sandbox');
  await press('Connect with this token');
  await follow(tab, 'What is next');
  await expect.poll(text).toContain('1 of 3 done');

  await follow(tab, 'issue a key');
  await page.getByText('A workspace key').click();
  await page.getByRole('textbox', { name: 'Name', exact: true }).fill('Laptop');
  await press('Issue the key');
  const agent = await Agent.connect(
    app.ready.mcpUrl,
    await page.locator('code', { hasText: /^cs_key_/ }).innerText(),
    cleanup,
  );
  expect(await flawsOf(page, 'issued-key')).toEqual([]);
  const [{ id: accountId }] = (await agent.call('accounts_list')).accounts;
  const target = { ...(await app.campaign('Guides')), accountId };
  await agent.propose('campaigns_pause', target);

  await follow(tab, 'Get started');
  await follow(tab, 'Review it');
  await expect.poll(text).toContain('Proposed by Laptop for founder@example.com');
  expect(await text()).not.toContain('Sandbox');
  await press('Approve this change');
  await untilLanded(tab);
  await follow(tab, 'Get started');
  await expect.poll(text).toContain('3 of 3 done');
  expect(await app.meta.field(target.entityId, 'status')).toBe('PAUSED');
});

test('on a phone, the effect and the buttons are on the first screen; the change is approved, and then undone', async () => {
  const target = await app.campaign('Retargeting');
  const before = await budgetOf(target.entityId);
  const original = await app.agent.propose('campaigns_change_budget', {
    ...target,
    direction: 'decrease',
    unit: 'amount',
    value: 15,
  });
  const tab = await signedIn();
  const { page, press, text } = tab;
  await showOn(page, PHONE);
  await press('Menu');
  await follow(tab, /^Inbox/);
  await follow(tab, original.preview.title);

  for (const part of [
    page.getByText('-USD 15.00').first(),
    page.getByText(/minutes left/),
    page.getByText('A test'),
    page.getByRole('button', { name: 'Approve' }),
  ]) {
    const { y = Infinity, height = 0 } = (await part.boundingBox()) ?? {};
    expect(y + height).toBeLessThanOrEqual(PHONE.viewport.height);
  }
  expect(
    await page
      .getByRole('img', { name: /^Spend by day/ })
      .locator('g')
      .count(),
  ).toBe(14);
  await press('Approve this change');
  await untilLanded(tab);
  expect(await budgetOf(target.entityId)).toBe(before - 1500);

  await press('Review an undo');
  await page.getByRole('heading', { name: /^Undo: / }).waitFor();
  expect(await text()).toMatch(/Proposed in the console by owner@sandbox.invalid.*\+USD 15.00/s);
  expect(await budgetOf(target.entityId)).toBe(before - 1500);
  await press('Approve this change');
  await untilLanded(tab);
  expect(await budgetOf(target.entityId)).toBe(before);
  await follow(tab, 'an earlier change');
  await expect.poll(text).toMatch(/Reverted.*Undone by a later change/s);
});

test('a batch is trimmed by search, by section and by keyboard, and only what is left is written', async () => {
  const campaigns = (await app.meta.list(`${app.account.externalId}/campaigns`, 'name,daily_budget')).filter(
    ({ name }) => name.startsWith('Catalogue'),
  );
  const [cut, paused] = [campaigns.slice(0, 30), campaigns.slice(30, 36)];
  const rowOf = ({ id }: Json) => ({ accountId: app.account.id, entityType: 'campaign', entityId: id });
  const rows = [
    ...cut.map((one) => ({ ...rowOf(one), dailyBudget: one.daily_budget / 100 - 2 })),
    ...paused.map((one) => ({ ...rowOf(one), status: 'PAUSED' })),
  ];
  const proposal = await app.agent.propose('changes_propose', { rows });
  const written = (await app.meta.writes()).length;
  const tab = await signedIn();
  const { page, press } = tab;
  await page.goto(proposal.approvalUrl);

  await press('Untick all shown');
  await press('Approve the ticked changes');
  await page.getByRole('alert').getByText('No row is left').waitFor();
  await expect.poll(() => page.locator('.decision').innerText()).toContain('0 of 36 ticked');

  await page.getByRole('checkbox', { name: 'All under Decreases' }).check();
  await page.getByLabel('Find rows').fill(cut[0].id);
  await page.keyboard.press('Enter');
  await press('Untick all shown');
  await page.getByLabel('Find rows').fill('');
  await page.getByRole('checkbox', { name: cut[1].id }).focus();
  await page.keyboard.press('Space');
  await page.keyboard.press('Enter');
  expect(await page.locator('.decision').innerText()).toContain('28 of 36 ticked · -USD 56.00 a day');
  expect((await app.agent.status(proposal)).status).toBe('awaiting_approval');

  await press('Approve the ticked changes');
  await untilLanded(tab);
  expect(
    (await app.meta.writes())
      .slice(written)
      .map(({ id }) => id)
      .sort(),
  ).toEqual(
    cut
      .slice(2)
      .map(({ id }) => id)
      .sort(),
  );
  expect(await tab.text()).toMatch(/-USD 56.00.*28 of 28 changes.*Dropped by the approver · 8/s);
  expect(await flawsOf(page, 'trimmed-batch')).toEqual([]);
});

test('a sheet with a fault keeps the form filled in, and a sound one becomes a proposal', async () => {
  const { source } = await rigFor(app);
  const tab = await signedIn();
  const { page, press, text } = tab;
  await follow(tab, 'Launches');
  await follow(tab, 'Sheets and batches');
  const choose = (...rows: string[][]) =>
    page
      .getByLabel('CSV or Excel file')
      .setInputFiles({ name: 'autumn.csv', mimeType: 'text/csv', buffer: Buffer.from(stringify(rows)) });
  await page.getByLabel('Where the ads go').selectOption('add_to_adset');
  await page.getByLabel('Id of the ad set').fill(source.source_adset_id);
  await page.getByLabel('Id of the ad to').fill(source.source_ad_id);
  await choose(['Ad name'], ['First']);
  await press('Import the sheet');
  await page.getByRole('alert').getByText('drive_link').waitFor();

  await choose(['Drive link', 'Ad name'], [HERO, 'First'], ['hero.png', 'Broken']);
  await press('Import the sheet');
  await expect.poll(text).toMatch(/autumn.csv.*Left out.*Row 3.*First/s);
  await press('Propose the ads');
  await follow(tab, 'Review');
  await press('Approve');
  await untilLanded(tab);
  expect(await app.meta.list(`${source.source_adset_id}/ads`, 'name,status')).toContainEqual(
    expect.objectContaining({ name: 'First', status: 'PAUSED' }),
  );
});

test('a large image and a video reach the account byte for byte, and are then no longer kept', async () => {
  const video = Buffer.concat([Buffer.from('\0\0\0\x18ftypisom'), randomBytes(2_500_000)]);
  const image = pngOf(700);
  const { page, press, text } = await signedIn();
  const upload = async (files: Record<string, Buffer>) => {
    await page
      .getByLabel('Images and videos')
      .setInputFiles(
        Object.entries(files).map(([name, buffer]) => ({ name, buffer, mimeType: 'application/octet-stream' })),
      );
    await press('Upload');
    await expect.poll(() => page.locator('[data-uploads] li').count()).toBe(Object.keys(files).length);
    await expect.poll(() => page.locator('progress').count(), PATIENCE).toBe(0);
    const links = await page
      .locator('[data-uploads] a')
      .evaluateAll((all) => all.map((link) => link.getAttribute('href') ?? ''));
    return Promise.all(
      links.map(async (path) => (await app.agent.finished({ actionId: path.replace('/actions/', '') })).status),
    );
  };
  const url = `${app.ready.url}/workspaces/${app.workspace.id}/launches/media`;
  await page.goto(url);
  expect(
    await upload({ 'notes.mp4': Buffer.alloc(3_000_000, 'text'), 'Clip "1".mp4': video, 'poster.png': image }),
  ).toEqual(['landed', 'landed']);
  expect(await text()).toMatch(/notes.mp4\s+It is not a JPEG/);
  expect(await flawsOf(page, 'uploads')).toEqual([]);
  expect((await app.meta.writes({ type: 'video' })).slice(-1)).toMatchObject([
    { params: { title: 'Clip "1".mp4', sha256: sha256(video) } },
  ]);

  await page.goto(url);
  await page
    .getByLabel('Ad account')
    .selectOption(app.accounts.find(({ platform }) => platform === 'google_ads')?.id ?? '');
  expect(await upload({ 'poster.png': image, 'clip.mp4': video, 'huge.png': pngOf(1400) })).toEqual(['landed']);
  expect(await text()).toMatch(/from YouTube only.*over 5 MB/s);

  app.clock.advanceWithoutTimers(11 * MINUTE);
  await tidyStaging(app.deps);
  expect(await app.deps.db.selectFrom('uploadedParts').select('position').execute()).toEqual([]);
});

import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { AdAccount } from '../../../src/domain/access/account.js';
import { addDays } from '../../../src/domain/days.js';
import { Cleanup } from '../../../src/runtime/cleanup.js';
import { editStandard } from '../../../src/services/reporting/edit-standard.js';
import { findFinding } from '../../../src/services/reporting/reviews.js';
import { updateAccounts } from '../../../src/store/access/accounts.js';
import { type App, startApp } from '../../support/app.js';
import type { Json } from '../../support/meta.js';

const cleanup = new Cleanup();
let app: App;
let account: AdAccount;
beforeAll(async () => {
  app = await startApp({ sandbox: { metaAccounts: 2 } }, cleanup);
  account = app.accounts[1] as AdAccount;
});
afterAll(() => cleanup.run());

const review = ({ id }: AdAccount = account) => app.agent.call('findings_review', { accountIds: [id], limit: 100 });
const found = async (rule: string, within = account): Promise<Json[]> =>
  (await review(within)).findings.filter((finding: Json) => finding.rule === rule);
const adviceOn = async (name: string, within = account) =>
  (await app.agent.call('budget_recommend', { language: 'en', accountId: within.id })).recommendations.find(
    (one: Json) => one.name === name,
  );
const setStandard = (values: Record<string, unknown>, accountId?: string) =>
  editStandard(app.deps, { workspaceId: app.workspace.id, accountId, values, actor: 'operator' });

test('an id outlasts a sync, and finds its finding again only within reach', async () => {
  const [untagged] = await found('missing_utm_tags');
  await app.sync();
  expect((await found('missing_utm_tags'))[0].id).toBe(untagged.id);
  const { finding } = await findFinding(app.deps, app.accounts, untagged.id);
  expect(finding.entities.map(({ id, set }) => ({ entityType: 'ad', entityId: id, set }))).toEqual(untagged.fix.edits);
  await expect(findFinding(app.deps, [app.account], untagged.id)).rejects.toThrow('There is no finding');
});

test("an edited standard takes effect at once, and an account's values replace the workspace's", async () => {
  onTestFinished(async () => {
    for (const accountId of [undefined, account.id])
      await setStandard({ disabledRules: undefined, allowedCountries: undefined }, accountId);
  });
  await setStandard({ disabledRules: ['missing_utm_tags'], allowedCountries: ['US'] });
  expect(await found('missing_utm_tags')).toEqual([]);
  expect((await found('outside_countries'))[0].evidence[0].countries).toEqual(['DE']);
  expect(await found('outside_countries', app.account)).toEqual([]);
  await setStandard({ allowedCountries: ['DE'] }, account.id);
  expect(await found('outside_countries')).toEqual([]);
  await expect(setStandard({ disabledRules: ['no_such_rule'] })).rejects.toThrow(
    /disabledRules: there is no rule no_such_rule/,
  );
  await expect(setStandard({ maxFrequency: 0 })).rejects.toThrow(/^maxFrequency: /);
  await expect(setStandard({ metaUrlTags: 'a b' })).rejects.toThrow(/metaUrlTags: Write a query string/);
});

test("a client's target replaces the comparison with the other campaigns", async () => {
  expect(await found('misses_target')).toEqual([]);
  await app.agent.call('accounts_targets', {
    operation: 'set',
    client: 'Germany',
    accountIds: [account.id],
    targetCpa: 8,
  });
  onTestFinished(() => app.agent.call('accounts_targets', { operation: 'delete', client: 'Germany' }));
  expect((await found('misses_target')).map(({ campaignName }) => campaignName)).toContain('Prospecting - Broad');
  expect(await adviceOn('Prospecting - Broad')).toMatchObject({
    recommendation: 'reduce',
    benchmark: { source: 'target_cpa', cost: 8 },
  });
  expect((await adviceOn('Outlet - New checkout')).recommendation).toBe('investigate');
});

test.each(['spend_without_results', 'held_back_by_budget'])(
  'the fix of %s can be sent as it is, and once it lands the finding is gone',
  async (rule) => {
    const [{ fix }] = await found(rule);
    const [{ tool, input }] = fix.calls;
    expect((await app.approve(app.agent.call(tool, input))).status).toBe('landed');
    expect(await found(rule)).toEqual([]);
  },
);

test('a campaign with no purchases whose ads have nine is flagged, and never called fruitless', async () => {
  const { entityId: campaignId } = await app.campaign('Test - No sales yet');
  const today = app.account.coveredTo as string;
  expect(await found('spend_without_results', app.account)).toHaveLength(1);
  await app.deps.db
    .updateTable('dailyMetrics')
    .set({ purchases: 9, conversions: 9 })
    .where((where) => where.and({ level: 'ad', campaignId, day: addDays(today, -4) }))
    .execute();
  await updateAccounts(app.deps.db, [app.account.id], { syncedAt: app.clock.now() });

  expect(
    (await review(app.account)).findings.filter((finding: Json) => finding.campaignId === campaignId),
  ).toMatchObject([
    {
      rule: 'figures_disagree',
      fix: null,
      evidence: [{ campaignResults: 0, adResults: 9, attribution: expect.stringContaining('7-day click') }],
    },
  ]);
  expect(await adviceOn('Test - No sales yet', app.account)).toMatchObject({
    recommendation: 'investigate',
    reason: 'figures_disagree',
  });
  const [before, after] = [-14, -7].map((back) => ({ from: addDays(today, back), to: addDays(today, back + 6) }));
  const { answer } = await app.agent.call('performance_diagnose', {
    language: 'en',
    accountId: app.account.id,
    campaignId,
    before,
    after,
  });
  expect(answer).toContain('Do not read it as none');
});

test('a stale or unsynced mirror is said to be so, raises no alarm and moves no budget', async () => {
  await app.stopWorker();
  const { coveredFrom, coveredTo, syncedAt } = account;
  onTestFinished(async () => {
    await updateAccounts(app.deps.db, [account.id], { coveredFrom, coveredTo, syncedAt });
    await app.runWorker();
  });
  await updateAccounts(app.deps.db, [account.id], { coveredTo: addDays(account.coveredTo as string, -5) });
  expect((await review()).answer).toContain('this describes the past: "Demo store Germany"');
  expect(await found('no_delivery')).toEqual([]);
  expect(await adviceOn('Top sellers')).toMatchObject({
    recommendation: 'investigate',
    reason: 'incomplete_data',
    enoughData: false,
    summary: expect.stringContaining('run integrations_sync'),
  });

  await updateAccounts(app.deps.db, [account.id], { coveredFrom: null, coveredTo: null, syncedAt: null });
  expect(await review()).toMatchObject({
    total: 0,
    unknowns: [expect.stringContaining('the first sync has not finished')],
  });
  expect((await app.agent.call('budget_recommend', { language: 'fr', accountId: account.id })).answer).toMatch(
    /^Données insuffisantes/,
  );
});

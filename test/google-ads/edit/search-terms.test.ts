import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { groupBy } from '../../../src/domain/collections.js';
import { addDays, dayIn, daysBefore } from '../../../src/domain/days.js';
import { HOUR } from '../../../src/domain/time.js';
import { Cleanup } from '../../../src/runtime/cleanup.js';
import { creationOf, GOOGLE, removalOf } from '../../support/google.js';
import type { Json } from '../../support/meta.js';
import { type EditApp, reportedTerms, startEditApp, totalOf } from './setup.js';

const cleanup = new Cleanup();
let app: EditApp;
beforeAll(async () => {
  app = await startEditApp(cleanup);
}, 120_000);
afterAll(() => cleanup.run());

const review = (input: object = {}) => app.agent.call('search_terms_review', { accountId: GOOGLE.us, ...input });
const today = () => dayIn('America/New_York', app.clock.now());

test("totals, terms and words add up to Google's own rows, and the hidden share is stated", async () => {
  const found = await review({ limit: 200 });
  const period = daysBefore(today(), 30);
  const rows = await reportedTerms(app.google, period);
  expect(found).toMatchObject({ period, currency: 'USD', coverage: { missingDays: 0, unsettledDays: 3 } });
  expect(found.totals).toMatchObject({
    ...totalOf(rows),
    termCount: groupBy(rows, (row) => row.campaignId + row.term).size,
  });

  expect(found.wastedTerms.length).toBeGreaterThan(3);
  for (const { term, campaignId, ...figures } of [
    ...found.wastedTerms,
    ...found.promisingTerms,
    ...found.unprovenTerms,
  ])
    expect(figures).toMatchObject(totalOf(rows.filter((row) => row.term === term && row.campaignId === campaignId)));
  expect(found.wastedTerms.every(({ term }: Json) => /^(cheap|used|diy|zip) /.test(term))).toBe(true);
  expect(found.wastedTerms.map(({ term }: Json) => term)).toContain('cheap footwear');
  expect(found.wastedWords.map(({ word }: Json) => word)).toEqual(['cheap', 'used']);
  expect(found.wastedWords[0]).toMatchObject({
    ...totalOf(rows.filter(({ term }) => term.startsWith('cheap '))),
    inKeywords: false,
  });
  expect(found.promisingTerms.map(({ term }: Json) => term)).toContain('best trail shoes');
  expect(found.promisingTerms.filter(({ isKeyword }: Json) => isKeyword)).toEqual([]);
  expect(found.promisingWords.map(({ word }: Json) => word)).toContain('best');

  const searchCampaigns = await app.google.search(
    GOOGLE.us,
    `SELECT metrics.cost_micros FROM campaign WHERE campaign.advertising_channel_type = 'SEARCH' AND segments.date BETWEEN '${period.from}' AND '${period.to}'`,
  );
  const spent = searchCampaigns.reduce((total, { metrics }) => total + Number(metrics.costMicros), 0) / 1e6;
  expect(found.coverage.hiddenSpend).toBeCloseTo(spent - totalOf(rows.filter(({ adGroupId }) => adGroupId)).spend, 2);
  expect(found.notes.join(' ')).toContain(`${found.coverage.hiddenPercent}% of Search campaigns' spend has no term`);
});

test('nothing is called wasted on days whose conversions are still arriving, or where nothing converts', async () => {
  const recent = await review(daysBefore(today(), 3));
  expect(recent).toMatchObject({ wastedTerms: [], wastedWords: [], totals: { wastedSpend: 0 } });
  expect(recent.totals.spendWithoutConversions).toBeGreaterThan(0);

  const { entityId: campaignId } = await app.find('campaign', 'Outlet - New checkout');
  const untracked = await review({ campaignId, ...daysBefore(today(), 8) });
  expect(untracked).toMatchObject({ wastedTerms: [], totals: { conversions: 0 } });
  expect(untracked.notes.join(' ')).toMatch(/Too few conversions to call any term wasted in: Outlet - New checkout/);
});

test('days that were never read are missing, not zero, and bad questions are refused by field', async () => {
  const old = await review(daysBefore(addDays(today(), -200), 10));
  expect(old).toMatchObject({ totals: null, coverage: { missingDays: 10, readAt: null } });
  await expect(review({ from: today() })).rejects.toThrow(/from, to: give both/);
  await expect(review({ from: today(), to: today() })).rejects.toThrow(/to: search terms are kept for whole days/);
  await expect(review({ campaignId: '404' })).rejects.toThrow(/campaignId: .* has no such campaign/);
  await expect(review({ accountId: app.account.id })).rejects.toThrow(/wrong_platform/);
});

test('a term that a negative already blocks is not offered again, and the history names the keyword', async () => {
  const campaign = await app.google.nameOf(GOOGLE.us, 'campaign', 'Bestsellers');
  const campaignId = campaign.replace(/.*\//, '');
  const before = await review({ campaignId });
  const negative = { campaign, negative: true, keyword: { text: 'Cheap', matchType: 'BROAD' } };
  const made = await app.google.mutate(GOOGLE.us, [creationOf('campaignCriterion', negative)]);
  onTestFinished(async () => {
    const { resourceName } = made.mutateOperationResponses[0].campaignCriterionResult;
    await app.google.mutate(GOOGLE.us, [removalOf(resourceName)]);
    await app.sync();
  });
  const [{ adGroupCriterion }] = await app.google.search(
    GOOGLE.us,
    "SELECT ad_group_criterion.criterion_id FROM ad_group_criterion WHERE ad_group_criterion.keyword.text = 'buy backpacks'",
  );
  await app.google.edit(adGroupCriterion.resourceName, { status: 'PAUSED' });
  const [{ campaignCriterion }] = await app.google.search(
    GOOGLE.us,
    "SELECT campaign_criterion.criterion_id FROM campaign_criterion WHERE campaign.name = 'Brand - Search' AND campaign_criterion.keyword.text = 'jobs'",
  );
  await app.google.mutate(GOOGLE.us, [removalOf(campaignCriterion.resourceName)]);
  await app.sync();

  const after = await review({ campaignId });
  expect(before.wastedTerms.map(({ term }: Json) => term)).toContain('cheap trail shoes');
  expect(JSON.stringify([after.wastedTerms, after.wastedWords, after.unprovenTerms])).not.toContain('cheap');
  expect(after.totals).toMatchObject({ spend: before.totals.spend, alreadyExcludedSpend: before.wastedWords[0].spend });
  const { changes } = await app.agent.call('changes_history', { accountIds: [GOOGLE.us] });
  expect(changes.map(({ change }: Json) => change)).toEqual(
    expect.arrayContaining([
      'Created negative keyword Cheap',
      'Removed negative keyword jobs',
      'Changed keyword "buy backpacks": status',
    ]),
  );
});

test('terms are read again only after some hours, and a failure to read them does not hold back the figures', async () => {
  const { readAt } = (await review()).coverage;
  app.recorder.rewrite = ({ body }) => (/search_term_view/.test(body.query) ? { status: 503, body: {} } : undefined);
  await app.clock.advance(9 * HOUR);
  await app.sync();
  const failed = await review();
  expect(failed.coverage.readAt).toBe(readAt);
  expect(failed.notes.join(' ')).toMatch(/The last sync could not read search terms/);
  expect(failed.notes.join(' ')).not.toMatch(/The last sync (failed|is over)/);

  app.recorder.rewrite = undefined;
  await app.sync();
  const { coverage, notes } = await review();
  expect(coverage.readAt > readAt).toBe(true);
  expect(notes.join(' ')).not.toMatch(/could not read/);
  await app.sync();
  expect((await review()).coverage).toEqual(coverage);
  expect(app.protoComplaints()).toEqual([]);
});

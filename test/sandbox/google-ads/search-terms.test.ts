import { expect, test } from 'vitest';
import { testCleanup } from '../../support/app.js';
import { creationOf, GOOGLE } from '../../support/google.js';
import type { Json } from '../../support/meta.js';
import { startGoogle, total } from './rig.js';

const { us } = GOOGLE;
const METRICS = 'metrics.cost_micros, metrics.clicks, metrics.impressions, metrics.conversions';
const termOf = (row: Json): string => (row.searchTermView ?? row.campaignSearchTermView).searchTerm;

async function start() {
  const rig = await startGoogle(testCleanup());
  const read = (from: string, where: string, more = '', days = 'LAST_30_DAYS') =>
    rig.google.search(
      us,
      `SELECT ${from === 'campaign' ? '' : `${from}.search_term,`} ${more} ${METRICS} FROM ${from} WHERE ${where} AND segments.date DURING ${days}`,
    );
  return { ...rig, read };
}

test('terms make up most of a Search campaign, the same in both views and by day', async () => {
  const { read } = await start();
  const where = "campaign.name = 'Bestsellers'";
  const [whole, terms, byCampaign, daily] = await Promise.all([
    read('campaign', where),
    read('search_term_view', where),
    read('campaign_search_term_view', where),
    read('search_term_view', where, 'segments.date, segments.keyword.info.text, segments.search_term_match_type,'),
  ]);
  for (const metric of ['costMicros', 'clicks', 'impressions', 'conversions']) {
    expect(total(terms, metric) / total(whole, metric)).toBeCloseTo(0.8, 1);
    for (const other of [byCampaign, daily]) expect(total(other, metric)).toBeCloseTo(total(terms, metric));
  }
  expect(
    daily.filter(({ metrics }) => metrics.clicks === '0' && (metrics.costMicros !== '0' || metrics.conversions)),
  ).toEqual([]);
  expect(daily[0].segments).toMatchObject({ keyword: { info: { text: 'trail shoes' } }, searchTermMatchType: 'EXACT' });

  const automated = "campaign.advertising_channel_type = 'PERFORMANCE_MAX'";
  expect(await read('search_term_view', automated)).toEqual([]);
  expect((await read('campaign_search_term_view', automated)).map(termOf)).toContain('cheap footwear');
});

test('one term brings nine conversions in ten, and others never convert', async () => {
  const { read } = await start();
  const where = "campaign.name = 'Top sellers'";
  const terms = await read('search_term_view', where, 'search_term_view.status,');
  const withWord = (word: string) => terms.filter((row) => termOf(row).includes(word));
  expect(total(withWord('repair'), 'conversions') / total(await read('campaign', where), 'conversions')).toBeCloseTo(
    0.9,
    1,
  );
  expect(total(withWord('cheap'), 'conversions')).toBe(0);
  expect(total(withWord('cheap'), 'costMicros')).toBeGreaterThan(0);
  expect(withWord('repair').map((row) => row.searchTermView.status)).toEqual(['ADDED', 'NONE', 'NONE']);
});

test('a negative keyword stops a term from the next day, and leaves its past', async () => {
  const { google, read, time } = await start();
  const cheap = (days: string) =>
    read('search_term_view', "search_term_view.search_term = 'cheap trail shoes'", 'search_term_view.status,', days);
  const [before] = await cheap('LAST_7_DAYS');
  const campaign = await google.nameOf(us, 'campaign', 'Bestsellers');
  const keyword = { text: 'cheap trail shoes', matchType: 'EXACT' };
  await google.mutate(us, [creationOf('campaignCriterion', { campaign, negative: true, keyword })]);
  expect(await cheap('LAST_7_DAYS')).toMatchObject([
    { metrics: before.metrics, searchTermView: { status: 'EXCLUDED' } },
  ]);
  time.ms += 2 * 86_400_000;
  expect(await cheap('YESTERDAY')).toEqual([]);
});

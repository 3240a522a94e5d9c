import { afterAll, beforeAll, expect, test } from 'vitest';
import { addDays, dayIn } from '../../src/domain/days.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { type App, startApp } from '../support/app.js';
import { GOOGLE, GoogleSide, removalOf } from '../support/google.js';
import type { Json } from '../support/meta.js';
import { near } from './live-support.js';

const cleanup = new Cleanup();
let app: App;
let google: GoogleSide;
let today: string;
beforeAll(async () => {
  app = await startApp({ sandbox: { googleAccounts: 1 } }, cleanup);
  google = new GoogleSide(app.meta.url);
  today = dayIn(app.accounts[1]?.timeZone as string, app.clock.now());
});
afterAll(() => cleanup.run());

const daysAgo = (first: number, last: number) => ({ since: addDays(today, -first), until: addDays(today, -last) });
const call = (name: string, input: object) => app.agent.call(name, { accountId: GOOGLE.us, ...input });
const report = (input: object = {}) => call('performance_period', { level: 'campaign', ...daysAgo(30, 1), ...input });
const micros = (rows: Json[]) => rows.reduce((total, { spend }) => total + Math.round(spend * 1e6), 0);

/** Day by day, which the product does not ask for. */
function daily(from: string, fields: string[] = [], { since, until } = daysAgo(30, 1)) {
  const metrics = ['cost_micros', 'impressions', 'clicks', 'conversions', 'conversions_value'].map(
    (name) => `metrics.${name}`,
  );
  return google.search(
    GOOGLE.us,
    `SELECT ${[...fields, 'segments.date', ...metrics]} FROM ${from} WHERE segments.date BETWEEN '${since}' AND '${until}'`,
  );
}

const sumOf = (rows: Json[], key: string) => rows.reduce((total, { metrics }) => total + Number(metrics[key] ?? 0), 0);

function truthOf(rows: Json[]) {
  const [spend, conversions, revenue] = [
    sumOf(rows, 'costMicros') / 1e6,
    sumOf(rows, 'conversions'),
    sumOf(rows, 'conversionsValue'),
  ];
  const [impressions, clicks] = [sumOf(rows, 'impressions'), sumOf(rows, 'clicks')];
  return {
    ...{ spend, impressions, clicks, conversions: near(conversions), revenue: near(revenue) },
    ...{ cpa: near(spend / conversions), roas: near(revenue / spend), ctr: near((100 * clicks) / impressions) },
    ...{ cpc: near(spend / clicks), cpm: near((1000 * spend) / impressions) },
  };
}

test.each([
  ['campaign', { campaign: 'campaign.id' }, (row: Json) => row.campaign.id],
  [
    'adset',
    { ad_group: 'ad_group.id', asset_group: 'asset_group.id' },
    (row: Json) => (row.adGroup ?? row.assetGroup).id,
  ],
  ['ad', { ad_group_ad: 'ad_group_ad.ad.id' }, (row: Json) => row.adGroupAd.ad.id],
])("every %s's figures and the totals are Google's own, and what has no row is shown", async (level, sources, idOf) => {
  const raw = (await Promise.all(Object.entries(sources).map(([from, id]) => daily(from, [id])))).flat();
  const whole = await daily('customer');
  const { rows, totals, notInRows, disagreements, attribution } = await report({ level, limit: 500 });
  expect(totals).toMatchObject(truthOf(whole));
  expect(rows.map(({ id }: Json) => id).sort()).toEqual([...new Set(raw.map(idOf))].sort());
  for (const row of rows) expect(row).toMatchObject(truthOf(raw.filter((one) => idOf(one) === row.id)));
  const withoutRows = (sumOf(whole, 'costMicros') - sumOf(raw, 'costMicros')) / 1e6;
  expect(withoutRows > 0).toBe(level === 'ad');
  expect(notInRows?.spend ?? 0).toBe(withoutRows);
  expect([totals.reach, totals.frequency, disagreements]).toEqual([undefined, undefined, undefined]);
  expect(attribution).toContain('Conversions column');
});

test('results follow what a campaign bids for, and a comparison gives their change', async () => {
  const [recent, earlier] = [daysAgo(65, 46), daysAgo(85, 66)];
  const fields = ['campaign.id', 'campaign.bidding_strategy_type'];
  const [now, before] = [await daily('campaign', fields, recent), await daily('campaign', fields, earlier)];
  const { rows } = await report({ ...recent, compareSince: earlier.since, compareUntil: earlier.until, limit: 500 });
  for (const [strategy, resultType, metric] of [
    ['MAXIMIZE_CONVERSION_VALUE', 'conversions', 'conversions'],
    ['TARGET_SPEND', 'linkClicks', 'clicks'],
  ] as const) {
    const { id } = now.find(({ campaign }) => campaign.biddingStrategyType === strategy).campaign;
    const [to = 0, from = 0] = [now, before].map((raw) =>
      sumOf(
        raw.filter(({ campaign }) => campaign.id === id),
        metric,
      ),
    );
    expect(rows.find((row: Json) => row.id === id)).toMatchObject({
      resultType,
      results: expect.closeTo(to, 1.9),
      previous: { results: expect.closeTo(from, 1.9) },
      changePercent: { results: expect.closeTo((to / from - 1) * 100, 0.9) },
    });
  }
});

test.each(['day', 'device', 'placement', 'country', 'age', 'gender'])(
  'the segments by %s add up to the total',
  async (breakdown) => {
    for (const level of ['account', 'campaign']) {
      const { rows, totals } = await report({ level, breakdown, ...daysAgo(7, 1), limit: 500 });
      expect(rows.every(({ segment }: Json) => segment)).toBe(true);
      expect(micros(rows)).toBe(micros([totals]));
    }
  },
);

test("a segment of a narrowed report is Google's own", async () => {
  const id = await google.idOf(GOOGLE.us, 'campaign', 'Bestsellers');
  const raw = (await daily('campaign', ['campaign.id', 'segments.device'])).filter(
    ({ campaign }) => campaign.id === id,
  );
  const { rows, totals } = await report({ level: 'account', campaignIds: [id], breakdown: 'device' });
  expect(totals).toMatchObject(truthOf(raw));
  expect(rows.find(({ segment }: Json) => segment === 'mobile')).toMatchObject(
    truthOf(raw.filter(({ segments }) => segments.device === 'MOBILE')),
  );
});

test('what was removed keeps its row, even since the last sync', async () => {
  await google.mutate(GOOGLE.us, [removalOf(await google.nameOf(GOOGLE.us, 'campaign', 'Partner promo'))]);
  const removed = (await daily('campaign', ['campaign.status'])).filter(
    ({ campaign }) => campaign.status === 'REMOVED',
  );
  const { rows, archivedOrDeleted } = await report();
  expect(archivedOrDeleted).toEqual({ level: 'campaign', count: 2, spend: truthOf(removed).spend });
  expect(rows.find(({ name }: Json) => name === 'Partner promo').status).toBe('ARCHIVED_OR_DELETED');
});

test("targeting options carry Google's own ids", async () => {
  const find = async (kind: string, query?: string) =>
    (await call('targeting_options', { platform: 'google_ads', kind, query })).options;
  expect(await find('language', 'french')).toMatchObject([{ id: '1002', name: 'French' }]);
  expect(await find('location', 'Paris')).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ id: '1006094', detail: expect.stringContaining('France') }),
      expect.objectContaining({ id: '1026651', detail: expect.stringContaining('Texas') }),
    ]),
  );
  const lists = await google.search(GOOGLE.us, 'SELECT user_list.id, user_list.name FROM user_list');
  expect(lists).not.toEqual([]);
  expect(await find('custom-audience')).toMatchObject([
    ...lists.map(({ userList: { id, name } }) => ({ id, name })),
    { name: 'Past visitors', type: 'audience' },
    { name: 'Outdoor shoppers', type: 'audience' },
    { name: 'Searched for hiking gear', type: 'custom_segment' },
  ]);
  const [{ userInterest }] = await google.search(
    GOOGLE.us,
    'SELECT user_interest.user_interest_id, user_interest.name FROM user_interest',
  );
  expect(await find('interest', userInterest.name.toLowerCase())).toContainEqual(
    expect.objectContaining({ id: userInterest.userInterestId }),
  );
});

test('what only Meta has is refused, or set aside', async () => {
  await expect(report({ attributionWindows: ['1d_click'] })).rejects.toThrow('attributionWindows: Google Ads');
  await expect(call('audience_estimate', { ageMinimum: 18, ageMaximum: 65, countries: ['US'] })).rejects.toThrow(
    'wrong_platform',
  );
  expect((await app.agent.call('campaigns_setup')).accounts).toMatchObject([{ accountId: app.account.id }]);
  const { accounts } = await app.agent.call('campaigns_setup', { accountIds: [GOOGLE.us, app.account.id] });
  expect(accounts).toMatchObject([{ error: 'This is not a Meta account. See google_ads_library.' }, { pages: [{}] }]);
});

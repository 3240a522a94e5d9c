import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { addDays, dayIn } from '../../src/domain/days.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { type App, startApp, testCleanup } from '../support/app.js';
import type { Json } from '../support/meta.js';
import { action, callsDuring, cents, named, near, rewriteMeta, sized, useOtherMeta } from './live-support.js';

const cleanup = new Cleanup();
let app: App;
let today: string;
beforeAll(async () => {
  app = await startApp({ sandbox: { metaAccounts: 2 } }, cleanup);
  today = dayIn(app.account.timeZone, app.clock.now());
});
afterAll(() => cleanup.run());

const daysAgo = (first: number, last: number) => ({ since: addDays(today, -first), until: addDays(today, -last) });
const against = ({ since, until }: Json) => ({ compareSince: since, compareUntil: until });
const inputOf = (input: object) => ({ accountId: app.account.id, level: 'campaign', ...daysAgo(30, 1), ...input });
const report = (input: object = {}) => app.agent.call('performance_period', inputOf(input));

const raw = (id: string, range = daysAgo(30, 1), params: object = {}) =>
  app.meta.list(`${id}/insights`, 'spend,impressions,clicks,reach,frequency,ctr,cpc,cpm,actions,action_values', {
    time_range: range,
    ...params,
  });

/** The rates here are Meta's own, which the product never reads. */
async function truthOf(id: string, range = daysAgo(30, 1)) {
  const [row] = await raw(id, range);
  const [spend, purchases, revenue] = [
    Number(row.spend),
    action(row.actions, 'omni_purchase'),
    action(row.action_values, 'omni_purchase'),
  ];
  return {
    ...{
      spend,
      purchases,
      revenue,
      impressions: Number(row.impressions),
      clicks: Number(row.clicks),
      reach: Number(row.reach),
    },
    ...{ ctr: near(row.ctr), cpc: near(row.cpc), cpm: near(row.cpm), frequency: near(row.frequency) },
    roas: near(revenue / spend),
    cpa: purchases ? near(spend / purchases) : null,
  };
}

test.each(['campaign', 'adset', 'ad'])("every %s's figures and the totals are Meta's own", async (level) => {
  const result = await report({ level });
  expect(result).toMatchObject({
    level,
    currency: 'USD',
    ...daysAgo(30, 1),
    rowCount: result.rows.length,
    nextCursor: null,
  });
  expect(result.totals).toMatchObject(await truthOf(app.account.externalId));
  for (const row of result.rows) expect(row).toMatchObject(await truthOf(row.id));
  expect(cents(result.rows)).toBe(cents([result.totals]));
  expect(result.rows).toEqual(result.rows.toSorted((a: Json, b: Json) => b.spend - a.spend));
  expect(result.notInRows ?? result.disagreements).toBeUndefined();
});

test("results follow each campaign's objective, and unlike results are not added up", async () => {
  const { rows, totals, resultsByType, countedAs } = await report();
  const cases = [
    ['Bestsellers', 'purchases', 'omni_purchase'],
    ['Newsletter sign-ups', 'leads', 'lead'],
    ['Guides - Traffic', 'linkClicks', 'link_click'],
  ] as const;
  for (const [name, resultType, type] of cases) {
    const row = named(rows, name);
    const [{ actions, spend }] = await raw(row.id);
    const results = action(actions, type);
    expect(row).toMatchObject({ resultType, results, costPerResult: expect.closeTo(spend / results, 1.9) });
    const alone = await report({ level: 'account', campaignIds: [row.id] });
    expect(alone.totals).toMatchObject({ resultType, results, ...(await truthOf(row.id)) });
  }
  expect(named(rows, 'Test - No sales yet')).toMatchObject({ results: 0, costPerResult: null });
  expect(countedAs).toEqual({ purchases: 'omni_purchase', leads: 'lead' });
  expect(totals.results).toBeNull();
  expect(cents(resultsByType)).toBe(cents([totals]));
  expect((await report({ level: 'account' })).resultsByType).toEqual(resultsByType);
});

test('a comparison gives each change, and what delivered in one range only has none', async () => {
  const [recent, earlier] = [daysAgo(30, 1), daysAgo(60, 31)];
  const { rows, totals } = await report(against(earlier));
  for (const [row, id] of [
    [totals, app.account.externalId],
    [named(rows, 'Bestsellers'), named(rows, 'Bestsellers').id],
  ]) {
    const [now, before] = [await truthOf(id, recent), await truthOf(id, earlier)];
    const change = (of: (figures: typeof now) => number) => expect.closeTo((of(now) / of(before) - 1) * 100, 0.9);
    expect(row).toMatchObject({ ...now, previous: before });
    expect(row.changePercent).toMatchObject({
      spend: change(({ spend }) => spend),
      reach: change(({ reach }) => reach),
      cpa: change(({ spend, purchases }) => spend / purchases),
      cpc: change(({ spend, clicks }) => spend / clicks),
    });
  }
  expect(Object.keys(named(rows, 'Test - No sales yet').changePercent)).not.toEqual(
    expect.arrayContaining(['results']),
  );

  const stopped = named(rows, 'Spring launch');
  expect(stopped).toMatchObject({
    onlyIn: 'comparison',
    status: 'PAUSED',
    previous: await truthOf(stopped.id, earlier),
  });
  expect([stopped.spend, stopped.changePercent]).toEqual([undefined, undefined]);
  const started = named((await report({ ...earlier, ...against(recent) })).rows, 'Spring launch');
  expect([started.onlyIn, started.previous, started.changePercent]).toEqual(['period', undefined, undefined]);
  const { notes } = await report({ ...daysAgo(7, 1), ...against(recent) });
  expect(notes.join()).toMatch(/7 days against 30.*overlap/);
});

test('ids narrow the rows and the totals, and those without rows are named', async () => {
  const { entityId: adSetId } = await app.adSet('Backpacks');
  const { rows, totals } = await report({ level: 'ad', entityIds: [adSetId] });
  expect(rows.map(({ adGroupId }: Json) => adGroupId)).toEqual([adSetId, adSetId]);
  expect(totals).toMatchObject(await truthOf(adSetId));
  expect((await report({ level: 'account', entityIds: [rows[0].id] })).totals).toMatchObject(await truthOf(rows[0].id));

  const { entityId: foreign } = await app.campaign('Bestsellers', app.accounts[1]);
  expect(await report({ campaignIds: [foreign, '1'] })).toMatchObject({
    totals: null,
    rows: [],
    idsWithoutRows: [foreign, '1'],
  });
  await expect(report({ entityIds: [adSetId] })).rejects.toThrow('entityIds: these are ad sets');
});

test.each([
  ['day', { time_increment: 1 }, (row: Json) => row.date_start],
  ['device', { breakdowns: 'device_platform' }, (row: Json) => row.device_platform],
  [
    'placement',
    { breakdowns: 'publisher_platform,platform_position' },
    (row: Json) => `${row.publisher_platform}/${row.platform_position}`,
  ],
  ['country', { breakdowns: 'country' }, (row: Json) => row.country],
  ['age', { breakdowns: 'age' }, (row: Json) => row.age],
  ['gender', { breakdowns: 'gender' }, (row: Json) => row.gender],
])(
  'a breakdown by %s has its segments, under a total whose reach is not their sum',
  async (breakdown, params, segmentOf) => {
    const { entityId: id } = await app.campaign('Bestsellers');
    const expected = (await raw(id, daysAgo(30, 1), params)).map((row) => ({
      segment: segmentOf(row),
      spend: Number(row.spend),
      reach: Number(row.reach),
      results: action(row.actions, 'omni_purchase'),
    }));
    if (breakdown !== 'day') expected.sort((a, b) => b.spend - a.spend);
    for (const level of ['account', 'campaign']) {
      const { rows, totals } = await report({ level, breakdown, campaignIds: [id] });
      expect(rows).toMatchObject(expected);
      expect(totals).toMatchObject(await truthOf(id));
    }
  },
);

test('attribution windows recount conversions and revenue, and leave clicks alone', async () => {
  const { entityId: id } = await app.campaign('Bestsellers');
  const [row] = await raw(id, daysAgo(30, 1), { action_attribution_windows: ['1d_click', '1d_view'] });
  const both = (list: Json[]) => action(list, 'omni_purchase', '1d_click') + action(list, 'omni_purchase', '1d_view');
  const [usual, narrow] = [await report(), await report({ attributionWindows: ['1d_click', '1d_view'] })];
  expect(narrow.attribution).toBe('1d_click + 1d_view');
  expect(named(narrow.rows, 'Bestsellers')).toMatchObject({
    results: both(row.actions),
    revenue: expect.closeTo(both(row.action_values), 4),
  });
  expect(narrow.totals.purchases).toBeLessThan(usual.totals.purchases);
  const views = await report({ attributionWindows: ['1d_view'] });
  expect(named(views.rows, 'Guides').results).toBe(named(usual.rows, 'Guides').results);
});

test('a wrong question is refused by its field, before Meta is asked', async () => {
  const faults: [object, string][] = [
    [daysAgo(401, 1), 'since, until: that is 401 days. Ask for at most 400.'],
    [against(daysAgo(500, 50)), 'compareSince, compareUntil: that is 451 days'],
    [daysAgo(1, 2), 'Swap them'],
    [daysAgo(-2, -3), 'has not begun in America/Los_Angeles'],
    [{ compareSince: today }, 'compareUntil: give compareSince and compareUntil together'],
    [{ since: '2026-02-30' }, 'input.since: Write a real date'],
    [{ breakdown: 'day', ...against(daysAgo(60, 31)) }, 'breakdown: the days of two ranges'],
    [{ attributionWindows: ['1d_click', '7d_click'] }, 'Give one click window'],
  ];
  const calls = await callsDuring(async () => {
    for (const [input, message] of faults) await expect(report(input)).rejects.toThrow(message);
    const { agent } = await app.addMember('member', { accountIds: [app.accounts[1]?.id as string] });
    await expect(agent.call('performance_period', inputOf({}))).rejects.toThrow('account_not_accessible');
  }, app.meta);
  expect(calls).toBe(0);
  expect((await report(daysAgo(400, 1))).totals).toMatchObject(await truthOf(app.account.externalId, daysAgo(400, 1)));
});

test('what Meta refuses as too much data is prepared in the background, with the same figures', async () => {
  const direct = await report({ level: 'ad' });
  await app.meta.inject({ kind: 'too_much_data', method: 'GET', path: `${app.account.externalId}/insights`, times: 4 });
  expect(await report({ level: 'ad' })).toEqual({ ...direct, readAt: expect.any(String) });
  expect((await app.meta.state()).faults).toEqual([]);

  await app.meta.inject({ kind: 'too_much_data', path: '/insights', times: 100 });
  await expect(report({ level: 'ad' }).finally(app.meta.clearFaults)).rejects.toThrow(
    /^platform_too_much_data: .* Ask for a shorter range/,
  );
});

describe('faults that other servers have had', () => {
  const sales = (count: number) =>
    ['purchase', 'omni_purchase', 'offsite_conversion.fb_pixel_purchase'].map((action_type) => ({
      action_type,
      value: String(count),
    }));
  const row = (spend: string, more: object = {}) => ({
    date_start: today,
    spend,
    objective: 'OUTCOME_SALES',
    campaign_id: '11',
    campaign_name: 'Shoes',
    ...more,
  });
  const total = (spend: string, actions?: object[]) => ({ date_start: today, spend, actions });
  const ad = (id: string, spend: string, actions?: object[]) =>
    row(spend, { adset_id: '21', ad_id: id, ad_name: `Ad ${id}`, actions });

  /** As Meta does, it gives what is archived only to a filter that asks for it. */
  const answer = (levels: Record<string, object[]>) =>
    rewriteMeta(
      app,
      ({ pathname, searchParams }) => {
        if (!pathname.endsWith('/insights')) return undefined;
        const [level, filter] = [searchParams.get('level'), searchParams.get('filtering') ?? '["ACTIVE"]'];
        const under = (status: string, key: string) => (filter.includes(`"${status}"`) && levels[key]) || [];
        return { data: [...under('ACTIVE', `${level}`), ...under('ARCHIVED', `archived ${level}`)] };
      },
      testCleanup(),
    );

  test('one sale under three names is counted once', async () => {
    await answer({ account: [total('120.00', sales(4))], campaign: [row('120.00', { actions: sales(4) })] });
    const counted = { results: 4, purchases: 4, cpa: 30, costPerResult: 30 };
    expect(await report()).toMatchObject({
      totals: counted,
      rows: [counted],
      countedAs: { purchases: 'omni_purchase' },
    });
  });

  test('what an archived ad spent is in the total and is shown, as is spend that has no row', async () => {
    const levels = {
      account: [total('500')],
      campaign: [row('500')],
      ad: [ad('31', '380')],
      'archived ad': [ad('32', '120')],
    };
    await answer(levels);
    expect(await report({ level: 'ad' })).toMatchObject({
      totals: { spend: 500 },
      archivedOrDeleted: { level: 'ad', count: 1, spend: 120 },
      rows: [{ spend: 380 }, { spend: 120, status: 'ARCHIVED_OR_DELETED' }],
    });
    levels['archived ad'] = [];
    expect(await report({ level: 'ad' })).toMatchObject({ totals: { spend: 500 }, notInRows: { spend: 120 } });
  });

  test('an ad deleted since the last sync keeps its row', async () => {
    const { meta } = await useOtherMeta(app, {}, testCleanup());
    const { rows, totals, archivedOrDeleted: before } = await report({ level: 'ad' });
    expect(cents([before])).toBe(cents(rows.filter(({ status }: Json) => status === 'ARCHIVED')));
    await meta.post(rows[0].id, { status: 'DELETED' });
    const after = await report({ level: 'ad' });
    expect(after).toMatchObject({ totals, archivedOrDeleted: { count: before.count + 1 } });
    expect(after.rows[0]).toEqual({ ...rows[0], status: 'ARCHIVED_OR_DELETED' });
  });

  test.each(['account', 'campaign', 'ad'])(
    'a campaign without the purchases of its ads is flagged at level %s',
    async (level) => {
      await answer({
        account: [total('300')],
        campaign: [row('300')],
        ad: [ad('31', '200', sales(5)), ad('32', '100', sales(4))],
      });
      const result = await report({ level });
      expect(result.disagreements).toEqual([
        { campaignId: '11', name: 'Shoes', resultType: 'purchases', ownResults: 0, resultsBeneath: 9 },
      ]);
      expect(result.attribution).toContain('7-day click');
      expect(result.notes.join()).toContain('Do not pause');
      if (level === 'campaign') expect(result.rows[0].note).toContain('9 purchases');
    },
  );

  test('3,000 ads give totals over all, the top rows and a cursor, within 40 KB and the limited tier', async () => {
    const { meta } = await useOtherMeta(app, { metaCampaigns: 1510 }, testCleanup());
    const range = daysAgo(3, 1);
    const ads = await meta.list(`${app.account.externalId}/insights`, 'ad_id,spend', {
      level: 'ad',
      time_range: range,
    });
    expect(ads.length).toBeGreaterThanOrEqual(3000);
    const input = inputOf({ level: 'ad', ...range });
    const compared = await sized(app, 'performance_period', { ...input, ...against(daysAgo(6, 4)) });
    let first: Json;
    expect(await callsDuring(async () => (first = await sized(app, 'performance_period', input)), meta)).toBeLessThan(
      15,
    );
    expect(Math.max(first.bytes, compared.bytes)).toBeLessThan(40_000);
    expect(first.result.rowCount).toBe(ads.length);
    expect(cents([first.result.totals])).toBe(cents(ads));
    expect(first.result.rows[0].spend).toBe(Math.max(...ads.map(({ spend }) => Number(spend))));

    const rows = [...first.result.rows];
    const calls = await callsDuring(async () => {
      for (let after = first.result.nextCursor; after; ) {
        const page = await report({ ...input, after, limit: 500 });
        rows.push(...page.rows);
        after = page.nextCursor;
      }
    }, meta);
    expect(calls).toBe(0);
    expect(rows.map(({ id }) => id).sort()).toEqual(ads.map(({ ad_id }) => ad_id).sort());
    await expect(report({ level: 'ad', ...daysAgo(5, 1), breakdown: 'day' })).rejects.toThrow(
      /^too_many_rows: .* over 10,000 rows/,
    );
  });

  test('days are those of the account', async () => {
    const { accounts } = await useOtherMeta(app, { metaAccounts: 6 }, testCleanup());
    const auckland = accounts.find(({ timeZone }) => timeZone === 'Pacific/Auckland');
    const shift = Date.parse('2026-11-02T03:00Z') - app.clock.now().getTime();
    app.clock.advanceWithoutTimers(shift);
    onTestFinished(() => void app.clock.advanceWithoutTimers(-shift));
    const day = { level: 'account', since: '2026-11-01', until: '2026-11-01' };
    const [west, east] = [await report(day), await report({ ...day, accountId: auckland?.id })];
    expect(west).toMatchObject({ ...day, timeZone: 'America/Los_Angeles', today: '2026-11-01' });
    expect(west.notes[0]).toBe(
      '2026-11-01 is still in progress in America/Los_Angeles. The last whole day there is 2026-10-31.',
    );
    expect(east).toMatchObject({ ...day, timeZone: 'Pacific/Auckland', today: '2026-11-02' });
    expect(east.notes.join()).not.toContain('in progress');
  });
});

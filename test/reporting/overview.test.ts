import { afterAll, beforeAll, expect, test } from 'vitest';
import { addDays, dayIn } from '../../src/domain/days.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { type App, startApp } from '../support/app.js';
import type { Json } from '../support/meta.js';

const cleanup = new Cleanup();
let app: App;
let today: string;
beforeAll(async () => {
  app = await startApp({ sandbox: { metaAccounts: 5 } }, cleanup);
  today = dayIn(app.account.timeZone, app.clock.now());
});
afterAll(() => cleanup.run());

const report = (input: object = {}) => app.agent.call('reporting_overview', { accountIds: [app.account.id], ...input });
const cents = (rows: Json[]) => rows.reduce((total, { spend }) => total + Math.round((spend ?? 0) * 100), 0);

async function truthOf(id: string, { from, to }: { from: string; to: string }) {
  const [row] = await app.meta.list(`${id}/insights`, 'spend,impressions,actions,action_values', {
    time_range: { since: from, until: to },
  });
  const of = (list: Json[] | undefined, type: string) =>
    Number(list?.find(({ action_type }) => action_type === type)?.value ?? 0);
  return {
    spend: Number(row.spend),
    impressions: Number(row.impressions),
    purchases: of(row.actions, 'omni_purchase'),
    revenue: of(row.action_values, 'omni_purchase'),
  };
}

test("each account's figures are the platform's own, in its time zone, and currencies are never mixed", async () => {
  const { accounts, totals } = await report({ accountIds: undefined });
  for (const [index, account] of app.accounts.entries()) {
    const yesterday = addDays(dayIn(account.timeZone, app.clock.now()), -1);
    const period = { from: addDays(yesterday, -29), to: yesterday };
    expect(accounts[index]).toMatchObject({
      id: account.id,
      ...period,
      gaps: [],
      ...(await truthOf(account.externalId, period)),
    });
  }
  const [first] = accounts;
  expect(first.events[0]).toMatchObject({
    event: 'purchase',
    actionType: 'omni_purchase',
    count: first.purchases,
  });
  expect(first.cpa).toBeCloseTo(first.spend / first.purchases, 2);
  expect(totals.map(({ currency }: Json) => currency)).toEqual(['USD', 'EUR', 'JPY', 'HUF']);
  expect(cents([totals[0]])).toBe(cents([first, accounts[4]]));
});

test('what an archived campaign spent is shown, and a campaign without rows has no zeros', async () => {
  const { accounts, entities } = await report();
  expect(cents(entities)).toBe(cents(accounts));
  expect(entities.find(({ name }: Json) => name === 'Clearance')).toMatchObject({
    status: 'ARCHIVED',
    spend: expect.any(Number),
  });
  expect(entities.find(({ name }: Json) => name === 'Spring launch')).not.toHaveProperty('spend');
});

test('an exact period reports its gaps, and a bad one is refused', async () => {
  const [early] = (await report({ from: addDays(today, -120), to: addDays(today, -80) })).accounts;
  expect(early.gaps).toEqual([{ from: addDays(today, -120), to: addDays(today, -94) }]);
  const [late] = (await report({ from: today, to: addDays(today, 2) })).accounts;
  expect(late).toMatchObject({
    gaps: [{ from: addDays(today, 1) }],
    notes: expect.arrayContaining([expect.stringContaining('still in progress')]),
  });
  expect((await report({ from: '2001-01-01', to: '2001-01-31' })).accounts[0]).not.toHaveProperty('spend');

  await expect(report({ from: today })).rejects.toThrow(/to: give from and to together/);
  await expect(report({ from: today, to: addDays(today, -1) })).rejects.toThrow(/Swap them/);
  await expect(report({ from: addDays(today, -93), to: today })).rejects.toThrow(/94 days/);
  await expect(report({ from: '2030-02-30', to: today })).rejects.toThrow(/input.from: Write a real date/);
});

test('entityIds picks entities of any level, and compares the last two weeks of a campaign', async () => {
  const ids = [await app.campaign('Retargeting'), await app.adSet('Jackets'), await app.ad('Readers')].map(
    ({ entityId }) => entityId,
  );
  const { accounts, entities, entityIdsNotFound } = await report({
    entityIds: [...ids, '404'],
    actionType: 'omni_add_to_cart',
  });

  expect(entityIdsNotFound).toEqual(['404']);
  for (const id of ids)
    expect(entities.find((entity: Json) => entity.id === id)).toMatchObject(await truthOf(id, accounts[0]));
  const campaign = entities.find(({ type }: Json) => type === 'campaign');
  expect(campaign.actionCount).toBe(campaign.purchases * 3);
  for (const [week, back] of [
    [campaign.last7Days, 7],
    [campaign.previous7Days, 14],
  ]) {
    const period = { from: addDays(today, -back), to: addDays(today, 6 - back) };
    expect(week).toMatchObject({ ...period, ...(await truthOf(campaign.id, period)) });
  }
  const growth = campaign.last7Days.conversions / campaign.previous7Days.conversions - 1;
  expect(campaign.changePercent.conversions).toBeCloseTo(growth * 100, 1);
  expect((await report({ actionType: 'purchases' })).accounts[0].notes[0]).toContain('omni_purchase');
});

test('entityIds leaves other accounts out, and its totals count an ad under a named campaign once', async () => {
  const [campaignId, adSetId] = [(await app.campaign('Retargeting')).entityId, (await app.adSet('Jackets')).entityId];
  const [adOfCampaign] = await app.meta.list(`${campaignId}/ads`, 'id');
  const [adOfSet] = await app.meta.list(`${adSetId}/ads`, 'id');
  const counted = [campaignId, adSetId, (await app.ad('Readers')).entityId];

  const { totals, accounts, entities } = await report({
    accountIds: undefined,
    entityIds: [...counted, adOfCampaign.id, adOfSet.id],
  });

  expect(entities).toHaveLength(5);
  expect(accounts).toMatchObject([{ id: app.account.id, ...(await truthOf(app.account.externalId, accounts[0])) }]);
  const truths = await Promise.all(counted.map((id) => truthOf(id, accounts[0])));
  expect(totals).toMatchObject([{ currency: 'USD', spend: cents(truths) / 100 }]);
  expect(await report({ entityIds: ['404'] })).toMatchObject({ totals: [], accounts: [], entityIdsNotFound: ['404'] });
});

test("purchases that only a campaign's ads report are flagged, and do not block an increase", async () => {
  const account = app.accounts[1];
  const target = await app.campaign('Retargeting', account);
  await app.deps.db.updateTable('dailyMetrics').set({ purchases: 0 }).where('entityId', '=', target.entityId).execute();

  const { entities } = await report({ accountIds: [account?.id], entityIds: [target.entityId] });
  expect(entities[0].note).toMatch(/no purchases for the campaign, but \d+ for its ads/);
  expect((await app.agent.shiftBudget(target, 10)).status).toBe('awaiting_approval');
});

test('the structure shows budgets and their owners, targeting, copy and review', async () => {
  const campaignId = (await app.campaign('Bestsellers')).entityId;
  const { campaigns, adGroups, ads } = await app.agent.call('campaigns_structure', {
    accountId: app.account.id,
    campaignId,
  });

  expect(campaigns).toMatchObject([{ id: campaignId, status: 'ACTIVE', objective: 'sales', budgetOwner: 'ad_group' }]);
  expect(adGroups).toMatchObject([
    { dailyBudget: 80, countries: ['US'], budgetOwner: 'ad_group' },
    { dailyBudget: 60, bid: 25 },
  ]);
  expect(ads[0]).toMatchObject({
    format: 'image',
    headline: expect.any(String),
    finalUrl: 'https://shop.example.com/',
    review: 'no_objection',
  });
  await expect(
    app.agent.call('campaigns_structure', { accountId: app.account.id, campaignId: adGroups[0].id }),
  ).rejects.toThrow(/entity_not_found/);
});

test("pages that cut through accounts hold the same rows as each account's own report", async () => {
  const whole = await app.agent.call('reporting_overview', { limit: 500 });
  const alone = await Promise.all(whole.accounts.map(({ id }: Json) => report({ accountIds: [id], limit: 500 })));
  const entities = alone.flatMap((one) => one.entities);
  const pages: Json[] = [];
  do pages.push(await app.agent.call('reporting_overview', { limit: 4, after: pages.at(-1)?.nextCursor }));
  while (pages.at(-1).nextCursor);

  expect(pages.flatMap((page) => page.accounts)).toEqual(alone.flatMap((one) => one.accounts));
  expect(pages.flatMap((page) => page.entities)).toEqual(entities);
  expect(pages).toHaveLength(Math.ceil((alone.length + entities.length) / 4));
  for (const page of pages)
    expect(page).toMatchObject({ totals: whole.totals, accountCount: alone.length, entityCount: entities.length });
});

test('a large account comes in pages of under 40 KB, with totals over all of it', async () => {
  const { agent, account } = await startApp({ sandbox: { metaCampaigns: 110 } });
  for (const [tool, input, list, count] of [
    ['reporting_overview', {}, 'entities', 110],
    ['campaigns_structure', { accountId: account.id }, 'ads', 219],
  ] as const) {
    const pages: Json[] = [];
    do {
      const { body, result } = await agent.raw(tool, { input: { ...input, after: pages.at(-1)?.nextCursor } });
      expect(JSON.stringify(body).length).toBeLessThan(40_000);
      pages.push(result);
    } while (pages.at(-1).nextCursor);
    const rows = pages.flatMap((page) => page[list]);
    expect([pages.length > 1, new Set(rows.map(({ id }) => id)).size]).toEqual([true, count]);
    if (list === 'entities') expect(cents(pages[0].totals)).toBe(cents(rows));
  }
});

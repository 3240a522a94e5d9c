import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { activeDailyBudgets } from '../../src/store/campaigns/entities.js';
import { GOOGLE } from '../support/google.js';
import { type GoogleApp, startGoogleApp, writesFromNow } from './setup.js';

const AMOUNT = 'campaign_budget.amount_micros';

// Each test has campaigns of its own.
const cleanup = new Cleanup();
let app: GoogleApp;
beforeAll(async () => {
  app = await startGoogleApp({}, cleanup);
});
afterAll(() => cleanup.run());

test('a budget is raised after approval, written once, read back, and undone', async () => {
  const { agent, google } = app;
  const writes = await writesFromNow(google);
  const [target, budget] = [await app.find('campaign', 'Top sellers'), await app.budgetOf('Top sellers')];
  const proposal = await agent.shiftBudget({ ...target, accountId: '200-000-0001' }, 20);
  expect(proposal).toMatchObject({
    status: 'awaiting_approval',
    preview: {
      title: 'Daily budget of campaign "Top sellers": USD 70.00 to USD 84.00',
      rows: [{ evidence: { resultKind: 'conversions' } }],
    },
  });
  expect(await writes()).toEqual([]);

  const { requests } = await app.meta.state();
  expect((await app.approve(proposal)).status).toBe('landed');
  // A read, the write and its read-back.
  expect((await app.meta.state()).requests - requests).toBe(3);
  expect(await writes()).toMatchObject([{ resourceName: budget, params: { amountMicros: '84000000' } }]);
  const { campaigns } = await agent.call('campaigns_structure', { accountId: GOOGLE.us, campaignId: target.entityId });
  expect(campaigns).toMatchObject([{ dailyBudget: 84, countries: expect.arrayContaining(['US', 'CA']) }]);

  const undo = await app.approve(agent.propose('actions_undo', { actionId: proposal.actionId }));
  expect([undo.status, (await agent.status(proposal)).status]).toEqual(['landed', 'reverted']);
  expect(await google.field(budget, AMOUNT)).toBe('70000000');
});

test('one approval changes both platforms and every level, and its undo spares a later outside edit', async () => {
  const { google } = app;
  const writes = await writesFromNow(google);
  const onMeta = await app.campaign('Retargeting');
  const proposal = await app.batch(
    { ...onMeta, dailyBudget: 90 },
    { ...(await app.find('campaign', 'Bestsellers')), dailyBudget: 100, status: 'PAUSED' },
    { ...(await app.find('campaign', 'Newsletter')), dailyBudget: 25 },
    { ...(await app.find('ad_group', 'Demo shop reviews')), bid: 0.7 },
    { ...(await app.find('asset_group', 'Footwear')), status: 'PAUSED' },
    { ...(await app.find('ad_group_ad', 'Shop direct')), status: 'PAUSED' },
  );
  expect(await app.approve(proposal)).toMatchObject({ status: 'landed', preview: { rowsByState: { verified: 6 } } });
  expect(await app.meta.field(onMeta.entityId, 'daily_budget')).toBe('9000');
  const written = async () => (await writes()).map(({ type, params }) => `${type} ${Object.entries(params)}`);
  expect((await written()).sort()).toEqual([
    'ad_group cpcBidMicros,700000',
    'ad_group_ad status,PAUSED',
    'asset_group status,PAUSED',
    'campaign status,PAUSED',
    'campaign_budget amountMicros,100000000',
    'campaign_budget amountMicros,25000000',
  ]);

  const edited = await app.budgetOf('Newsletter');
  await google.edit(edited, { amountMicros: '27000000' });
  const undo = await app.approve(app.agent.propose('actions_undo', { actionId: proposal.actionId }));
  expect(undo).toMatchObject({ status: 'landed', preview: { rowCount: 5, notes: [expect.stringContaining('27.00')] } });
  expect(await google.field(edited, AMOUNT)).toBe('27000000');
  expect((await written()).slice(7).sort()).toEqual([
    'ad_group cpcBidMicros,800000',
    'ad_group_ad status,ENABLED',
    'asset_group status,ENABLED',
    'campaign status,ENABLED',
    'campaign_budget amountMicros,120000000',
  ]);
});

test('a budget that moved, or became shared, after it was proposed is not written', async () => {
  const moved = await app.agent.shiftBudget(await app.find('campaign', 'Outlet'), -10);
  const shared = await app.agent.shiftBudget(await app.find('campaign', 'Partner promo'), -10);
  await app.google.edit(await app.budgetOf('Outlet'), { amountMicros: '150000000' });
  await app.google.edit(await app.budgetOf('Partner promo'), { explicitlyShared: true });
  const writes = await writesFromNow(app.google);

  for (const [proposal, said] of [
    [moved, 'daily budget is USD 150.00, not USD 90.00'],
    [shared, 'shared budget is'],
  ] as const) {
    const reasons = [{ code: 'drift', message: expect.stringContaining(said) }];
    expect(await app.approve(proposal)).toMatchObject({ status: 'blocked', reasons });
  }
  expect(await writes()).toEqual([]);
});

test('a shared budget counts once, and only while it starts or stops', async () => {
  const [shoes, bags] = [await app.find('campaign', 'Generic - Shoes'), await app.find('campaign', 'Generic - Bags')];
  await app.sync();
  const rows = await app.google.search(GOOGLE.us, `SELECT ${AMOUNT} FROM campaign WHERE campaign.status = 'ENABLED'`);
  const budgets = new Map(rows.map(({ campaignBudget: one }) => [one.resourceName, Number(one.amountMicros)]));
  const { id = '' } = app.accounts.find(({ externalId }) => externalId === GOOGLE.us) ?? {};
  expect(Number((await activeDailyBudgets(app.deps.db, [id])).get(id))).toBe(
    [...budgets.values()].reduce((a, b) => a + b),
  );

  const changeOf = async (...changes: object[]) =>
    (await app.approve(app.batch(...changes))).preview.dailySpend[0]?.change;
  expect(await changeOf({ ...shoes, status: 'PAUSED' })).toBe(0);
  const overtaken = await app.batch({ ...shoes, status: 'ACTIVE' });
  expect(await changeOf({ ...bags, status: 'PAUSED' })).toBe(-100);
  // It was proposed as starting nothing, and would now start the whole budget.
  expect(await app.approve(overtaken)).toMatchObject({ status: 'blocked', reasons: [{ code: 'drift' }] });
  const both = await app.approve(app.batch({ ...shoes, status: 'ACTIVE' }, { ...bags, status: 'ACTIVE' }));
  expect(both).toMatchObject({ status: 'landed', preview: { dailySpend: [{ change: 100 }] } });

  const pauses = [shoes, bags].map((target) => ({ ...target, status: 'PAUSED' }));
  expect((await app.batch(...pauses)).preview.dailySpend).toMatchObject([{ before: 100, after: 0 }]);
  await changeOf({ ...shoes, status: 'PAUSED' });
  const swap = await app.approve(app.batch({ ...shoes, status: 'ACTIVE' }, { ...bags, status: 'PAUSED' }));
  expect(swap).toMatchObject({ status: 'landed', preview: { dailySpend: [{ before: 100, after: 100 }] } });
});

describe('in three currencies', () => {
  const cleanup = new Cleanup();
  let app: GoogleApp;
  beforeAll(async () => {
    app = await startGoogleApp({ googleAccounts: 3, metaAccounts: 2 }, cleanup);
  });
  afterAll(() => cleanup.run());

  test.each([
    ['campaign', 'Generic - Shoes', { dailyBudget: 90 }, /"Generic - Shoes" \(\d+\) draws on a shared budget/],
    [
      'ad_group',
      'Trail shoes',
      { dailyBudget: 90 },
      /ad group "Trail shoes".*Propose the change on campaign "Bestsellers"/,
    ],
    ['ad_group', 'Trail shoes', { bid: 1 }, /Only an ad group under Manual CPC/],
    ['campaign', 'Bestsellers', { lifetimeBudget: 900 }, /has a daily budget/],
    ['campaign', 'Bestsellers', { dailyBudget: 110.005 }, /multiple of USD 0.01/],
    ['campaign', 'Clearance', { status: 'ACTIVE' }, /is deleted/],
    ['ad_group', 'Clearance sale', { status: 'PAUSED' }, /is deleted/],
  ] as const)('the %s "%s" refuses %o when it is proposed', async (type, name, change, said) => {
    await expect(app.batch({ ...(await app.find(type, name)), ...change })).rejects.toThrow(said);
  });

  test('an ad that sits in two ad groups is refused, naming them', async () => {
    const rows = await app.google.search(GOOGLE.france, 'SELECT ad_group_ad.ad.id FROM ad_group_ad');
    const entityId = rows.map(({ adGroupAd }) => adGroupAd.ad.id).find((id, index, ids) => ids.indexOf(id) < index);
    const pause = app.agent.propose('campaigns_pause', { accountId: GOOGLE.france, entityType: 'ad', entityId });
    await expect(pause).rejects.toThrow(/^ad_in_several_groups: .*2 ad groups \(Trail shoes, Rain jackets\)/);
  });

  test('a total budget counts as what is left of it for each day to go', async () => {
    const target = await app.find('campaign', 'Winter sale', GOOGLE.france);
    const [{ metrics }] = await app.google.search(
      GOOGLE.france,
      `SELECT metrics.cost_micros FROM campaign WHERE campaign.id = ${target.entityId}`,
    );
    const { status, preview } = await app.approve(app.batch({ ...target, lifetimeBudget: 5700 }));
    const { before = 0, change = 0 } = preview.dailySpend[0] ?? {};
    const daysToGo = Math.round(-300 / change);
    expect([status, Math.abs(daysToGo - 30) <= 1]).toEqual(['landed', true]);
    expect(before).toBeCloseTo((6000 - metrics.costMicros / 1e6) / daysToGo, 0);
    const budget = await app.google.nameOf(GOOGLE.france, 'campaign_budget', 'Winter sale');
    expect(await app.google.field(budget, 'campaign_budget.total_amount_micros')).toBe('5700000000');
  });

  test("another account's id, or one too long to be any, is not found", async () => {
    const foreign = await app.find('ad_group', 'Trail shoes', GOOGLE.france);
    for (const entityId of [foreign.entityId, '9'.repeat(32)]) {
      const pause = app.agent.propose('campaigns_pause', { ...foreign, accountId: GOOGLE.us, entityId });
      await expect(pause).rejects.toThrow(`entity_not_found: "Demo shop US" has no ad group ${entityId}`);
    }
  });

  test('each platform gets an amount in its own unit', async () => {
    await app.setPolicy({ maxChangePercent: 200, accountIncreasePercent: 200, dailyBudgetCeiling: 'EUR 300' });
    const euros = await app.find('campaign', 'All products', GOOGLE.france);
    const yen = await app.find('campaign', 'Brand', GOOGLE.japan);
    const onMeta = await app.campaign('Retargeting', app.accounts[1]);
    await expect(app.batch({ ...yen, dailyBudget: 7000.5 })).rejects.toThrow('multiple of JPY 1');
    expect((await app.batch({ ...euros, dailyBudget: 300.01 })).reasons).toMatchObject([{ code: 'above_ceiling' }]);

    const rows = [euros, onMeta].map((target) => ({ ...target, dailyBudget: 280 }));
    const proposal = await app.batch(...rows, { ...yen, dailyBudget: 7000 });
    expect(proposal.reasons).toEqual([]);
    expect((await app.approve(proposal)).status).toBe('landed');
    const sent = async (customerId: string) => (await app.google.writes({ customerId })).at(-1)?.params;
    expect(await sent(GOOGLE.france)).toEqual({ amountMicros: '280000000' });
    expect(await sent(GOOGLE.japan)).toEqual({ amountMicros: '7000000000' });
    expect(await app.meta.writes()).toMatchObject([{ params: { daily_budget: '28000' } }]);
  });
});

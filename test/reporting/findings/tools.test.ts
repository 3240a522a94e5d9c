import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { AdAccount } from '../../../src/domain/access/account.js';
import { addDays, dayIn, daysBefore, type Period } from '../../../src/domain/days.js';
import { Cleanup } from '../../../src/runtime/cleanup.js';
import { type App, startApp } from '../../support/app.js';
import { GoogleSide } from '../../support/google.js';
import type { Json } from '../../support/meta.js';
import { figuresOn } from './truth.js';

const cleanup = new Cleanup();
let app: App;
beforeAll(async () => {
  app = await startApp({ sandbox: { metaAccounts: 2, googleAccounts: 1 } }, cleanup);
});
afterAll(() => cleanup.run());

/** The account that has the stories. */
const storyAccount = (platform: string) =>
  app.accounts.findLast((account) => account.platform === platform) as AdAccount;
const todayOf = ({ timeZone }: AdAccount) => dayIn(timeZone, app.clock.now());
const named = (rows: Json[], name: string) => rows.find((row) => row.name === name);
const near = (value: number) => expect.closeTo(value, 1);

const truthOf = (account: AdAccount, period: Period, ...names: string[]) => figuresOn(app.meta, account, period, names);

describe.each([
  {
    platform: 'meta',
    lagDays: 2,
    tired: 'worn_out_ad',
    others: [
      'Evergreen - Hero: high_frequency',
      'Partner promo: unwanted_placements',
      'Test - No sales yet: spend_without_results',
    ],
  },
  { platform: 'google_ads', lagDays: 3, tired: 'falling_click_rate', others: [] },
])('on $platform', ({ platform, lagDays, tired, others }) => {
  const findings = async (input = {}): Promise<Json[]> =>
    (await app.agent.call('findings_review', { accountIds: [storyAccount(platform).id], limit: 100, ...input }))
      .findings;

  test('findings_review finds every story, and nothing above low severity in a healthy campaign', async () => {
    const found = (await findings({ minSeverity: 'medium' })).map(
      ({ campaignName, rule }) => `${campaignName}: ${rule}`,
    );
    expect(found[0]).toBe('Outlet - New checkout: conversions_stopped');
    expect(found.slice(1).sort()).toEqual(
      [
        `Evergreen - Hero: ${tired}`,
        'Evergreen - Hero: rising_click_cost',
        'Partner promo: missing_utm_tags',
        'Partner promo: rejected_ad',
        'Top sellers: held_back_by_budget',
        ...others,
      ].sort(),
    );
    expect((await findings({ family: 'health' })).filter(({ rule }) => rule === 'outside_edit')).toMatchObject([
      {
        campaignName: 'Bestsellers',
        budgetOwner: { type: platform === 'meta' ? 'adset' : 'campaign' },
        evidence: [{ field: 'dailyBudget', by: platform === 'meta' ? 'Account manager' : 'colleague@example.com' }],
      },
    ]);
  });

  test("a finding's evidence is the platform's own figures", async () => {
    const account = storyAccount(platform);
    const today = todayOf(account);
    const [stopped] = await findings({ family: 'tracking' });
    const { lastResultOn } = stopped.evidence[0];
    const [last, since, ever] = await Promise.all(
      [
        { from: lastResultOn, to: lastResultOn },
        { from: addDays(lastResultOn, 1), to: addDays(today, -1 - lagDays) },
        { from: addDays(lastResultOn, 1), to: today },
      ].map((period) => truthOf(account, period, 'Outlet - New checkout')),
    );
    expect([Boolean(last?.results), ever?.results]).toEqual([true, 0]);
    expect(stopped).toMatchObject({
      severity: 'critical',
      classification: 'hypothesis',
      snapshotDate: today,
      currency: account.currency,
      objective: platform === 'meta' ? 'sales' : 'conversions',
      budgetOwner: { type: 'campaign', ids: [stopped.campaignId] },
      evidence: [{ clicksSince: since?.clicks, spendSince: near(since?.spend ?? 0) }],
    });

    const [week, earlier] = await Promise.all(
      [0, -21].map((back) => truthOf(account, daysBefore(addDays(today, back), 7), 'Evergreen - Hero')),
    );
    const cpcOf = (truth: Json) => expect.closeTo(truth.spend / truth.clicks, 2);
    expect(
      (await findings({ family: 'fatigue' })).find(({ rule }) => rule === 'rising_click_cost').evidence,
    ).toMatchObject([{ cpc: cpcOf(week), earlierCpc: cpcOf(earlier) }]);
  });

  test('portfolio_review gives each campaign its fortnight, and keeps the kinds of remark apart', async () => {
    const account = storyAccount(platform);
    const fortnight = daysBefore(todayOf(account), 14);
    const { campaigns, priorities, accounts } = await app.agent.call('portfolio_review', {
      language: 'en',
      accountIds: [account.id],
      limit: 100,
    });
    expect(accounts).toMatchObject([{ ...fortnight, complete: true }]);
    expect(priorities).toHaveLength(3);
    expect(priorities[0].findingId).toBe((await findings())[0].id);
    const { spend, results } = await truthOf(account, fortnight, 'Top sellers');
    expect(named(campaigns, 'Top sellers')).toMatchObject({
      spend: near(spend),
      results: near(results),
      costPerResult: near(spend / results),
      daysWithData: 14,
      standing: 'better',
    });
    expect(campaigns[0]).toMatchObject({
      name: 'Outlet - New checkout',
      standing: 'doubtful_results',
      hypotheses: [{ severity: 'critical' }],
      unknowns: [{ text: expect.stringContaining('tracking') }],
    });
    expect(named(campaigns, 'Partner promo')).toMatchObject({
      providerIssues: [{ text: expect.stringContaining('rejected') }],
      policyDifferences: expect.arrayContaining([
        expect.objectContaining({ text: expect.stringContaining('utm_source') }),
      ]),
    });
    expect(campaigns.at(-1)).toMatchObject({
      state: 'paused',
      providerIssues: [],
      policyDifferences: [],
      hypotheses: [],
    });
  });

  test('budget_recommend raises only the winner, from two whole weeks', async () => {
    const account = storyAccount(platform);
    const today = todayOf(account);
    const { recommendations, windows } = await app.agent.call('budget_recommend', {
      language: 'en',
      accountId: account.id,
    });
    expect(windows).toEqual({
      lastWeek: { from: addDays(today, -7), to: addDays(today, -1) },
      previousWeek: { from: addDays(today, -14), to: addDays(today, -8) },
      judged: { from: addDays(today, -14), to: addDays(today, -1 - lagDays) },
    });
    const weekOf = async (period: Period) => {
      const { spend, results } = await truthOf(account, period, 'Top sellers');
      return { spend: near(spend), results: near(results) };
    };
    expect(recommendations.filter((one: Json) => one.recommendation === 'increase')).toMatchObject([
      {
        name: 'Top sellers',
        lastWeek: await weekOf(windows.lastWeek),
        previousWeek: await weekOf(windows.previousWeek),
      },
    ]);
    expect(named(recommendations, 'Outlet - New checkout')).toMatchObject({
      recommendation: 'investigate',
      reason: 'results_stopped',
    });
    expect(named(recommendations, platform === 'meta' ? 'Backpacks' : 'Bestsellers').reason).toBe('recently_changed');
  });

  test.each([
    ['Evergreen - Hero', 'Less of the audience clicks'],
    ['Outlet - New checkout', 'the checkout may be broken'],
  ])('performance_diagnose explains %s', async (name, hypothesis) => {
    const account = storyAccount(platform);
    const [after, before] = [0, -21].map((back) => daysBefore(addDays(todayOf(account), back), 7)) as [Period, Period];
    const { campaignId } = (await findings()).find(({ campaignName }) => campaignName === name);
    const result = await app.agent.call('performance_diagnose', {
      language: 'en',
      accountId: account.id,
      campaignId,
      before,
      after,
    });
    const [was, is] = await Promise.all([truthOf(account, before, name), truthOf(account, after, name)]);
    const change = (metric: string) => result.changes.find((one: Json) => one.metric === metric);
    for (const metric of ['spend', 'impressions', 'clicks', 'results'] as const)
      expect(change(metric)).toEqual({
        metric,
        before: near(was[metric]),
        after: near(is[metric]),
        changePercent: expect.closeTo((is[metric] / was[metric] - 1) * 100, 0),
      });
    expect(change('ctrPercent').after).toEqual(near((100 * is.clicks) / is.impressions));
    expect(result.hypotheses.join()).toContain(hypothesis);
    expect(result.coverage.after).toMatchObject({ daysWithData: 7, complete: true });
  });
});

test('a shared Google budget is one owner, whichever of its campaigns is asked for', async () => {
  const account = storyAccount('google_ads');
  const entityId = await new GoogleSide(app.meta.url).idOf(account.externalId, 'campaign', 'Generic - Bags');
  const { recommendations, windows } = await app.agent.call('budget_recommend', {
    language: 'en',
    accountId: account.id,
    entityId,
    entityType: 'campaign',
  });
  const { spend } = await truthOf(account, windows.lastWeek, 'Generic - Shoes', 'Generic - Bags');
  expect(recommendations).toMatchObject([
    { entityType: 'shared_budget', campaignIds: expect.arrayContaining([entityId]), lastWeek: { spend: near(spend) } },
  ]);
});

test('budget_recommend finds the budget that an entity draws on', async () => {
  const owners = async ({ entityId }: { entityId: string }, entityType?: string) =>
    (
      await app.agent.call('budget_recommend', { language: 'en', accountId: app.account.id, entityId, entityType })
    ).recommendations
      .map((one: Json) => `${one.entityType} ${one.name}`)
      .sort();
  expect(await owners(await app.adSet('Broad 25-54'), 'adset')).toEqual(['campaign Prospecting - Broad']);
  expect(await owners(await app.campaign('Bestsellers'))).toEqual(['adset Backpacks', 'adset Jackets']);
  await expect(owners(await app.adSet('Jackets'), 'campaign')).rejects.toThrow(/entity_not_found: entityId/);
});

describe('performance_diagnose', () => {
  const ago = (days: number, length = 7) => daysBefore(addDays(todayOf(app.account), -days), length);
  const diagnose = (input: object) =>
    app.agent.call('performance_diagnose', {
      language: 'en',
      accountId: app.account.id,
      before: ago(7),
      after: ago(0),
      ...input,
    });

  test("counts the account's own totals, or the action that is asked for", async () => {
    const [was, is] = await Promise.all([truthOf(app.account, ago(7)), truthOf(app.account, ago(0))]);
    const results = async (input: object) =>
      (await diagnose(input)).changes.find((one: Json) => one.metric === 'results');
    expect(await results({})).toMatchObject({ before: was.results, after: is.results });
    expect(await results({ actionType: 'link_click' })).toMatchObject({ before: was.linkClicks, after: is.linkClicks });
    expect((await diagnose({ actionType: 'no_such_action' })).answer).toMatch(
      /Not enough data.*reported in neither period/,
    );
  });

  test('reads neither a missing row nor an unsynced day as a zero', async () => {
    const archived = await diagnose({ campaignId: (await app.campaign('Clearance')).entityId, before: ago(21) });
    expect(archived.changes[0]).toMatchObject({ metric: 'spend', after: null, changePercent: null });
    const early = await diagnose({ before: ago(88) });
    expect(early.coverage.before).toMatchObject({ complete: false, gaps: [{ from: ago(88).from }] });
    expect(early.changes.filter((one: Json) => one.changePercent !== null)).toEqual([]);
    expect([archived.answer, early.answer]).toEqual([
      expect.stringMatching(/^Not enough data/),
      expect.stringMatching(/^Not enough data/),
    ]);
  });

  test('refuses periods that cannot be compared, and a campaign of another account', async () => {
    await expect(diagnose({ before: ago(7, 8) })).rejects.toThrow(/equal length/);
    await expect(diagnose({ before: ago(6) })).rejects.toThrow(/overlap/);
    await expect(diagnose({ after: ago(-1) })).rejects.toThrow(/after.to: .* End on an earlier day/);
    await expect(diagnose({ before: ago(94, 94), after: ago(0, 94) })).rejects.toThrow(/at most 93/);
    const { entityId } = await app.campaign('Top sellers', app.accounts[1]);
    await expect(diagnose({ campaignId: entityId })).rejects.toThrow(/entity_not_found: campaignId/);
  });
});

test('each tool answers in French or English, and leaves out the detail when asked', async () => {
  const account = storyAccount('meta');
  const after = daysBefore(todayOf(account), 7);
  const calls: [string, object, string][] = [
    ['portfolio_review', {}, 'hypotheses'],
    ['budget_recommend', { accountId: account.id }, 'facts'],
    [
      'performance_diagnose',
      { accountId: account.id, after, before: daysBefore(addDays(after.from, -14), 7) },
      'changes',
    ],
  ];
  const withoutNames = (text: string) => text.replace(/«.*?»/g, '');
  const ENGLISH = /\b(the|is|has|and|its|with)\b/i;
  for (const [tool, input, detail] of calls) {
    const [full, short, english] = await Promise.all(
      [{ language: 'fr' }, { language: 'fr', responseMode: 'answer' }, { language: 'en' }].map((how) =>
        app.agent.call(tool, { ...input, ...how }),
      ),
    );
    expect(withoutNames(JSON.stringify(full))).not.toMatch(ENGLISH);
    expect(english.answer).toMatch(ENGLISH);
    expect(short.answer).toBe(full.answer);
    expect([full, short].map((result) => JSON.stringify(result).includes(`"${detail}":`))).toEqual([true, false]);
  }
  const { findings } = await app.agent.call('findings_review', { language: 'fr', minSeverity: 'medium' });
  expect(withoutNames(findings.map(({ summary, advice }: Json) => summary + advice).join())).not.toMatch(ENGLISH);
});

test.each([
  ['findings_review', 'findings', 'total'],
  ['portfolio_review', 'campaigns', 'campaignCount'],
])('%s pages within 40 KB, and counts every page', async (name, list, count) => {
  const ids = new Set<string>();
  for (let offset: number | null = 0; offset !== null; ) {
    const reply: Json = await app.agent.client.callTool({ name, arguments: { input: { language: 'fr', offset } } });
    expect(Buffer.byteLength(JSON.stringify(reply))).toBeLessThan(40_000);
    const { result } = reply.structuredContent;
    for (const { id } of result[list]) ids.add(id);
    offset = result.nextOffset;
    expect(ids.size).toBe(offset ?? result[count]);
  }
});

test('a member limited to one account learns nothing of the others', async () => {
  const { agent } = await app.addMember('member', { accountIds: [app.account.id] });
  const { id } = storyAccount('meta');
  for (const tool of ['findings_review', 'portfolio_review']) {
    const result = JSON.stringify(await agent.call(tool, { language: 'en' }));
    expect(result).toContain('Test - No sales yet');
    expect(result).not.toMatch(new RegExp(`Outlet|Germany|${id}`));
  }
  await expect(agent.call('budget_recommend', { language: 'en', accountId: id })).rejects.toThrow(
    'account_not_accessible',
  );
});

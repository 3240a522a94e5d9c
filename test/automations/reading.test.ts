import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { present } from '../../src/domain/collections.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { findAccount } from '../../src/store/access/accounts.js';
import { addChannel } from '../channels/rig.js';
import { type App, startApp } from '../support/app.js';
import { GoogleSide } from '../support/google.js';
import type { Json } from '../support/meta.js';
import {
  adsOnMeta,
  DAILY,
  define,
  fromTemplate,
  LOSER,
  pausing,
  proposalOf,
  readSource,
  run,
  SPENDERS,
  save,
  todayOf,
} from './rig.js';

const cleanup = new Cleanup();
afterAll(() => cleanup.run());
let app: App;
let draft: Json;
beforeAll(async () => {
  app = await startApp({ sandbox: { metaAccounts: 2, googleAccounts: 1 }, sources: ['shopify'] }, cleanup);
  draft = await fromTemplate(app.agent, 'stop_loss');
}, 120_000);

const preview = (definition: object, more: object = {}) =>
  app.agent.call('workflows_preview', {
    operation: 'workflow',
    automationId: draft.automationId,
    definition: { schedule: DAILY, ...definition },
    ...more,
  });

describe('a definition', () => {
  const where = (condition: object) => ({ sources: [{ ...SPENDERS, conditions: [condition] }] });
  test.for<[object, string]>([
    [{ schedule: { timeZone: 'Paris', at: ['9:00'] } }, 'definition.schedule.timeZone: Give an IANA time zone'],
    [{ schedule: { timeZone: 'UTC' } }, 'definition.schedule: Give either at or everyHours'],
    [{ code: 'run()' }, 'definition: Remove "code". It takes schedule, accountIds'],
    [{ accountIds: ['act_404'] }, 'definition.accountIds[0]: The ad account act_404 is outside'],
    [
      where({ field: 'constructor', op: '>', value: 1 }),
      'definition.sources[0].conditions[0].field: Choose among spend,',
    ],
    [where({ field: 'name', op: '>', value: 'a' }), 'conditions[0].op: name takes =, !=, in'],
    [where({ field: 'spend', op: '>', value: 100 }), 'conditions[0].value: The accounts use USD, EUR.'],
    [where({ field: 'spend', op: '>', value: 2, times: 'clicks' }), 'conditions[0].times: Name another figure'],
    [{ sources: [{ ...SPENDERS, conditions: [] }] }, 'definition.steps[0].source: "ads" has no conditions'],
    [{ sources: [SPENDERS, SPENDERS] }, 'definition.sources[1].id: Another source'],
    [{ steps: [pausing({ source: 'other' })] }, 'definition.steps[0].source: Choose among ads'],
    [{ steps: [pausing({ change: 'budget', percent: 20 })] }, 'needs a source of ad_metrics at the level budget'],
    [{ steps: [pausing({ cooldownHours: 0 })] }, 'definition.steps[0].cooldownHours'],
    [{ steps: [{ type: 'message', channelId: 'general' }] }, 'definition.steps[0].channelId: There is no such channel'],
    [{ steps: [{ type: 'model', prompt: 'Explain' }] }, 'definition.steps[0]: No model is configured.'],
    [{ steps: [{ type: 'message', text: 'x'.repeat(20_000) }] }, 'Keep it under 12 KB'],
  ])('%j is refused', async ([change, fault]) => {
    await expect(save(app.agent, draft, { sources: [SPENDERS], steps: [pausing()], ...change })).rejects.toThrow(fault);
  });

  test('is stored with its defaults, our ids and its currency, and keeps its revisions', async () => {
    const { agent, account } = app;
    const created = await fromTemplate(agent, 'stop_loss', { adPlatform: 'meta' });
    expect(created).toMatchObject({ enabled: false, nextRunAt: null, revision: 1, definition: { platform: 'meta' } });
    const saved = await save(agent, created, {
      accountIds: [account.externalId],
      ...where({ field: 'spend', op: '>', value: 100 }),
      steps: [pausing()],
    });
    expect(saved.definition).toMatchObject({
      accountIds: [account.id],
      sources: [{ days: 7, conditions: [{ value: { USD: 100 } }] }],
      steps: [{ cooldownHours: 24 }],
    });
    const { automationId } = created;
    const { revisions } = await agent.call('workflows_list', { automationId });
    expect(revisions.map(({ definition }: Json) => definition)).toEqual([saved.definition, created.definition]);
    const copy = await agent.call('workflows_manage', { operation: 'duplicate', automationId });
    expect(copy).toMatchObject({ name: 'Copy of A rule', enabled: false, definition: saved.definition });
    await agent.call('workflows_manage', { operation: 'delete', automationId });
    await expect(agent.call('workflows_run', { automationId })).rejects.toThrow('not_found');
  });
});

describe('a source', () => {
  test("finds the running ads that Meta's own figures put over a limit, the dearest first", async () => {
    const { agent, account, meta } = app;
    const running = await meta.list(`${account.externalId}/ads`, 'effective_status');
    const expected = (await adsOnMeta(app, account, [7, 1]))
      .filter(({ id, spend }) => spend > 150 && running.some((ad) => ad.id === id && ad.effective_status === 'ACTIVE'))
      .sort((a, b) => b.spend - a.spend);
    const conditions = [
      { field: 'spend', op: '>', value: 150 },
      { field: 'purchases', op: '>=', value: 0 },
    ];
    const { rows } = await readSource(agent, { ...SPENDERS, conditions, accountIds: [account.id] });
    expect(expected.length).toBeGreaterThan(3);
    expect(rows).toMatchObject(expected.map(({ id, spend, purchases }) => ({ entityId: id, spend, purchases })));
  });

  test('does not judge a currency that its conditions give no amount in, and says so', async () => {
    const { rows, gaps } = await readSource(app.agent, {
      ...SPENDERS,
      conditions: [{ field: 'spend', op: '>', value: { EUR: 1 } }],
    });
    expect(new Set(rows.map(({ currency }: Json) => currency))).toEqual(new Set(['EUR']));
    expect(gaps).toEqual([expect.stringContaining('no amount in USD')]);
  });

  test('does not take broken tracking, or results that only the ads report, for no results', async () => {
    const { agent, accounts, account, deps } = app;
    const fruitless = (id: string) =>
      readSource(agent, {
        type: 'ad_metrics',
        level: 'campaign',
        days: 1,
        accountIds: [id],
        conditions: [{ field: 'results', op: '=', value: 0 }],
      });
    const broken = await fruitless(present(accounts[1], 'second account').id);
    expect(broken.rows.map(({ name }: Json) => name)).not.toContain('Outlet - New checkout');
    expect(broken.notes.join()).toContain('results are not believed in "Outlet - New checkout"');

    const { entityId } = await app.campaign('Prospecting');
    const own = { accountId: account.id, level: 'campaign' as const, entityId, day: todayOf(app, account, -1) };
    const before = await fruitless(account.id);
    onTestFinished(async () => void (await app.sync()));
    await deps.db
      .updateTable('dailyMetrics')
      .set({ purchases: 0, conversions: 0 })
      .where((where) => where.and(own))
      .execute();
    expect(await fruitless(account.id)).toMatchObject({ matched: before.matched, unknown: before.unknown + 1 });
  });

  test('does not compare with days that are only partly synced, or take yesterday for today', async () => {
    const { agent, account, deps } = app;
    const read = (days: number) =>
      readSource(agent, { type: 'ad_metrics', level: 'account', days, accountIds: [account.id] });
    const cover = (coverage: object) =>
      deps.db.updateTable('adAccounts').set(coverage).where('id', '=', account.id).execute();
    const { coveredFrom, coveredTo } = present(await findAccount(deps.db, account.id), 'account');
    expect((await read(7)).rows).toMatchObject([{ spendChangePercent: expect.any(Number) }]);
    await cover({ coveredFrom: todayOf(app, account, -10) });
    expect((await read(7)).rows).toMatchObject([{ spend: expect.any(Number), spendChangePercent: null }]);

    await cover({ coveredFrom, coveredTo: todayOf(app, account, -1) });
    expect(await read(1)).toMatchObject({ rows: [], gaps: [expect.stringContaining('since its midnight')] });
    expect((await read(7)).notes).toEqual([expect.stringContaining('one day earlier')]);
    await cover({ coveredTo });
  });

  test("keeps a store's figures from the channel of someone who reaches every account, but not the store", async () => {
    const { agent } = await app.addMember('admin', { accountIds: app.accounts.map(({ id }) => id) });
    const { channelId } = await addChannel(app, 'slack', {}, agent);
    const telling = (source: object) => preview({ sources: [source], steps: [{ type: 'message', channelId }] });
    await expect(telling({ type: 'store' })).rejects.toThrow('channelId: The member who set up');
    expect((await telling({ type: 'signals' })).steps).toHaveLength(1);
    await agent.call('channels_manage', { operation: 'delete', channelId });
  });

  test("gives a store's figures as store_revenue does, and none to someone who may not see them", async () => {
    const { rows } = await readSource(app.agent, { type: 'store', days: 30 });
    const { stores } = await app.agent.call('store_revenue');
    const totals = stores.map(({ currency, net, orders }: Json) => ({ currency, netRevenue: net, orders }));
    expect(totals).not.toEqual([]);
    expect(rows).toEqual(expect.arrayContaining(totals.map((total: object) => expect.objectContaining(total))));
    const { agent } = await app.addMember('member', { accountIds: [app.account.id] });
    expect(await readSource(agent, { type: 'store' })).toMatchObject({
      rows: [],
      gaps: [expect.stringContaining('no store')],
    });
  });
});

describe('a preview', () => {
  test('shows the proposal and the message, and leaves nothing behind', async () => {
    const proposals = async () =>
      (await app.agent.call('jobs_status', { kind: 'action' })).jobs.map(({ id }: Json) => id);
    const before = await proposals();
    const { steps, nextRuns } = await preview(draft.definition);
    expect(steps).toMatchObject([
      { changes: [expect.stringContaining(LOSER), expect.stringContaining(LOSER)] },
      { message: { title: 'Stop loss' } },
    ]);
    expect(nextRuns).toHaveLength(3);
    expect(await proposals()).toEqual(before);
    expect((await preview(draft.definition)).steps).toEqual(steps);
  });

  test("replays 30 days as Meta's daily rows say, with the cap, and what the paused ads went on to spend", async () => {
    const { account } = app;
    const rows = await adsOnMeta(app, account, [33, 0], { time_increment: 1 });
    const spendOf = (id: string, from: string, to = '9999') =>
      rows
        .filter((row) => row.id === id && row.day >= from && row.day <= to)
        .reduce((total, { spend }) => total + spend, 0);
    const paused = new Map<string, number>();
    const days = Array.from({ length: 30 }, (_, index) => {
      const dayOf = (offset: number) => todayOf(app, account, index - 30 + offset);
      const matched = rows
        .filter(({ id, day, spend }) => day === dayOf(0) && spend > 0 && !paused.has(id))
        .map(({ id }) => ({ id, spend: spendOf(id, dayOf(-3), dayOf(-1)) }))
        .filter(({ spend }) => spend > 90.005)
        .sort((a, b) => b.spend - a.spend);
      for (const { id } of matched.slice(0, 2)) paused.set(id, spendOf(id, dayOf(0)));
      return {
        day: dayOf(0),
        matched: matched.length,
        changes: Math.min(2, matched.length),
        overCap: Math.max(0, matched.length - 2),
      };
    });
    const { replay } = await preview(
      {
        schedule: { ...DAILY, timeZone: account.timeZone },
        accountIds: [account.id],
        sources: [{ ...SPENDERS, days: 3, conditions: [{ field: 'spend', op: '>', value: 90.005 }] }],
        steps: [pausing({ maxChanges: 2 })],
      },
      { replay: true },
    );
    expect(paused.size).toBeGreaterThan(2);
    expect(replay).toMatchObject({ changes: paused.size, days });
    const total = (amounts: number[]) => amounts.reduce((sum, amount) => sum + amount, 0);
    expect(total(replay.afterPausing.map(({ spendAfterwards }: Json) => spendAfterwards))).toBeCloseTo(
      total([...paused.values()]),
      1,
    );
  });

  test('replays a cooldown, and refuses what has no history', async () => {
    const sources = [
      { ...SPENDERS, level: 'budget', conditions: [{ field: 'name', op: 'contains', value: 'retargeting' }] },
    ];
    const steps = [pausing({ change: 'budget', percent: 10, cooldownHours: 72 })];
    const { replay } = await preview({ accountIds: [app.account.id], sources, steps }, { replay: true });
    expect(replay.days.map(({ changes }: Json) => changes).join('')).toBe('100'.repeat(10));
    const often = { schedule: { timeZone: 'UTC', everyHours: 6 }, accountIds: [app.account.id], sources };
    const again = await preview({ ...often, steps: [{ ...steps[0], cooldownHours: 12 }] }, { replay: true });
    expect(again.replay.days.map(({ changes }: Json) => changes).join('')).toBe('2'.repeat(30));
    await expect(
      preview({ sources: [{ type: 'pacing' }], steps: [{ type: 'message' }] }, { replay: true }),
    ).rejects.toThrow('no_history');
  });
});

describe('a template', () => {
  test.for([
    ['daily_digest', 'Accounts, yesterday'],
    ['scale_winners', 'Raise the daily budget by 20%'],
    ['creative_fatigue', 'The click rate of'],
    ['rejected_ads', 'Partner socks'],
    ['signal_health', 'Outlet - New checkout'],
  ] as const)('%s tells of what the sandbox holds', async ([templateId, said]) => {
    const { status, steps } = await run(app.agent, await fromTemplate(app.agent, templateId));
    expect(status).toBe('succeeded');
    expect(JSON.stringify(steps.at(-1).message)).toContain(said);
  });

  test('pacing_alert tells of a client that heads over budget, once', async () => {
    const alert = await fromTemplate(app.agent, 'pacing_alert');
    expect((await run(app.agent, alert)).steps).toMatchObject([{ status: 'nothing_to_do' }]);
    await app.agent.call('accounts_targets', {
      operation: 'set',
      client: 'Small',
      accountIds: [app.account.id],
      monthlyBudget: 100,
    });
    onTestFinished(() => app.agent.call('accounts_targets', { operation: 'delete', client: 'Small' }));
    expect((await run(app.agent, alert)).steps[0].message.sections[0].lines).toEqual([
      expect.stringContaining('Small: pace over'),
    ]);
    expect((await run(app.agent, alert)).steps).toMatchObject([{ status: 'nothing_to_do' }]);
  });

  test('wasted_search_terms adds exact negatives, and leaves a protected campaign out', async () => {
    const { agent } = app;
    await expect(fromTemplate(agent, 'wasted_search_terms', { adPlatform: 'meta' })).rejects.toThrow('adPlatform');
    const { definition } = await fromTemplate(agent, 'wasted_search_terms');
    const [first, ...others] = (await readSource(agent, definition.sources[0])).rows;
    const expected = others.filter(({ entityId }: Json) => entityId !== first.entityId).slice(0, 2);
    await app.setPolicy({ protectedEntities: [first.entityId] });
    const done = await run(
      agent,
      await define(agent, { ...definition, steps: [{ ...definition.steps[0], maxChanges: 2 }] }),
    );
    expect(done.steps[0].leftOut[0]).toContain('protected');
    expect((await app.approve(proposalOf(agent, done))).status).toBe('landed');
    const google = present(
      app.accounts.find(({ platform }) => platform === 'google_ads'),
      'Google account',
    );
    const criteria = await new GoogleSide(app.meta.url).search(
      google.externalId,
      "SELECT campaign.id, campaign_criterion.keyword.text FROM campaign_criterion WHERE campaign_criterion.negative = TRUE AND campaign_criterion.keyword.match_type = 'EXACT'",
    );
    expect(criteria.map(({ campaign, campaignCriterion }) => [campaign.id, campaignCriterion.keyword.text])).toEqual(
      expect.arrayContaining([0, 1].map((index) => [expected[index].entityId, expected[index].name])),
    );
  });
});

import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { present } from '../../src/domain/collections.js';
import { DAY } from '../../src/domain/time.js';
import { RECORD_SOURCES } from '../../src/providers/sources.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { newOwner } from '../integrations/owner.js';
import { type App, startApp } from '../support/app.js';
import type { Json } from '../support/meta.js';
import { connectionsOf, sandboxUrlOf, submitSetup, syncSources, tablesHolding } from './rig.js';
import { demoDay, isWithin, SourceSide, totalOf } from './side.js';
import { checkPostHog, seriesOf } from './truths.js';

const cleanup = new Cleanup();
afterAll(() => cleanup.run());
let app: App;
beforeAll(async () => {
  app = await startApp(
    { sandbox: { metaAccounts: 3 }, sources: RECORD_SOURCES.map(({ provider }) => provider) },
    cleanup,
  );
}, 120_000);

const US = 'Demo store US';
const sideOf = (provider: string) => new SourceSide(sandboxUrlOf(app), provider);
const dayAgo = (days: number) => demoDay(app.clock.now().getTime() - days * DAY);
const near = (value: number) => expect.closeTo(value, 1);

async function storeSeries(name: string, input: object = {}, agent = app.agent) {
  const { sources, series } = await seriesOf(agent, 'shopify', input);
  const own = series.filter(({ source }) => source === name);
  return {
    source: sources.find((one) => one.name === name),
    own,
    total: (metric: string) => own.find((one) => one.metric === metric)?.total,
  };
}

/** The US store's orders of a period, from the simulator. */
async function ordersIn(period: Json): Promise<Json[]> {
  const orders = await sideOf('shopify/sandbox').rows('orders');
  return orders.filter((order) => !order.test && !order.cancelledAt && isWithin(period, demoDay(order.processedAt)));
}

describe('metrics_daily', () => {
  test('without metrics, names all of them on one page of under 40 KB', async () => {
    const { body, result } = await app.agent.raw('metrics_daily', {});
    expect(JSON.stringify(body).length).toBeLessThan(40_000);
    const names = result.sources.flatMap(({ metrics }: Json) => metrics);
    const promised =
      'sessions conversion_rate net_sales average_order_value emails_received emails_opened emails_clicked net_profit cpa roas';
    expect(names).toEqual(expect.arrayContaining(promised.split(' ')));
    const asked = await app.agent.call('metrics_daily', { metrics: ['Emails opened', 'bounce_rate'] });
    expect(asked).toMatchObject({ series: [{ metric: 'emails_opened' }], metricsNotFound: ['bounce_rate'] });
  });

  test("net profit, CPA and ROAS take only the spend of the store's currency, and name what they leave out", async () => {
    const { source, total } = await storeSeries(US);
    const orders = await ordersIn(source);
    const time_range = JSON.stringify({ since: source.from, until: source.to });
    const spend = Number(
      (await app.meta.get(`${app.account.externalId}/insights`, { fields: 'spend', time_range })).data[0].spend,
    );
    const cost = totalOf(
      orders.flatMap((order) => order.lines),
      (line: Json) => (line.quantity - line.returned) * line.unitCost,
    );
    expect({
      profit: total('net_profit'),
      cpa: total('cpa'),
      roas: total('roas'),
      aov: total('average_order_value'),
    }).toEqual({
      profit: near(totalOf(orders, (order) => order.currentTotal - order.tax) - cost - spend),
      cpa: near(spend / orders.length),
      roas: near(total('net_sales') / spend),
      aov: near(totalOf(orders, (order) => Number(order.total)) / orders.length),
    });
    expect(source.netProfitLeavesOut.join()).toMatch(
      /Demo store Germany, Demo store Japan.*another currency.*shipping.*fees/,
    );
    expect(source.netProfitLeavesOut.join()).not.toContain('records none');
    expect((await storeSeries('Demo store EU')).source.netProfitLeavesOut[0]).toMatch(/the cost of \d+ units/);
  });

  test('a breakdown gives the largest segments, and the rest together', async () => {
    const { source, own } = await storeSeries(US, { breakdown: 'product', metrics: ['product_sales'], top: 2 });
    const lines = (await ordersIn(source)).flatMap((order) => order.lines);
    const salesOf = (some: Json[]) => totalOf(some, (line) => (line.quantity - line.returned) * line.price);
    const ranked = [...new Set(lines.map(({ title }) => title))]
      .map((segment) => ({ segment, total: salesOf(lines.filter(({ title }) => title === segment)) }))
      .sort((a, b) => b.total - a.total);
    const expected = [
      ...ranked.slice(0, 2),
      { segment: '(other)', total: totalOf(ranked.slice(2), ({ total }) => total) },
    ];
    expect(own).toMatchObject(expected.map(({ segment, total }) => ({ segment, total: near(total) })));
    const { series } = await app.agent.call('metrics_daily', {
      breakdown: 'traffic source',
      metrics: ['visitors'],
      top: 1,
    });
    expect(series.map(({ segment }: Json) => segment)).not.toContain('(other)');
  });

  test('days that nothing measured are gaps, and the day under way is said to be', async () => {
    const [from, to] = [dayAgo(100), dayAgo(-2)];
    const { find, source } = await seriesOf(app.agent, 'ga4', { from, to, metrics: ['sessions'] });
    const { values, gaps, total } = find('sessions');
    const rows = await sideOf('ga4').rows('traffic');
    expect(gaps).toMatchObject([{ from }, { from: dayAgo(-1), to }]);
    expect(values.filter((value: unknown) => value !== null)).toHaveLength(91);
    expect(total).toBe(totalOf(rows, ({ sessions }) => sessions));
    expect(source.notes).toEqual([`${dayAgo(0)} was not over when it was read.`]);
    const europe = await storeSeries('Demo store EU', {
      from: dayAgo(80),
      to: dayAgo(1),
      metrics: ['net_sales', 'net_profit'],
    });
    expect(europe.own.map(({ values }) => values[0])).toEqual([null, null]);
  });

  test.each([
    [{ breakdown: 'colour' }, /breakdown.*product/],
    [{ from: '2027-02-02', to: '2027-02-01' }, /from: .* is after to/],
    [{ from: '2025-01-01', to: '2026-12-31' }, /at most 366/],
    [{ from: '2026-01-01', to: '2026-06-01', breakdown: 'country' }, /at most 93/],
  ])('refuses %j', async (input, message) => {
    await expect(app.agent.call('metrics_daily', input)).rejects.toThrow(message);
  });

  test("a limited member sees only their client's sources, and no other account's name or spend", async () => {
    const { agent } = await app.addMember('member', { accountIds: [app.account.id] });
    for (const tool of ['metrics_daily', 'saas_performance'])
      expect(await agent.call(tool)).toMatchObject({ sources: [], note: expect.stringContaining('within reach') });
    const whole = await storeSeries(US);
    await app.agent.call('accounts_targets', {
      operation: 'set',
      client: 'US',
      accountIds: [app.account.id],
      connectionIds: [whole.source.connectionId],
    });
    onTestFinished(() => app.agent.call('accounts_targets', { operation: 'delete', client: 'US' }));
    const seen = await agent.call('metrics_daily');
    expect(seen.sources).toMatchObject([{ connectionId: whole.source.connectionId }]);
    expect(JSON.stringify(seen)).not.toMatch(/Germany|Japan/);
    expect((await storeSeries(US, {}, agent)).total('cpa')).toBe(whole.total('cpa'));
    const narrowed = await app.agent.raw('metrics_daily', { accountIds: [present(app.accounts[1], 'account').id] });
    expect(narrowed.result.sources).toEqual([]);
  });
});

describe('the sources', () => {
  test('each has a trend of its main figure', async () => {
    const main = {
      stripe: 'payments_collected',
      revenuecat: 'revenue',
      posthog: 'events',
      klaviyo: 'emails_received',
      ga4: 'sessions',
    };
    for (const [provider, metric] of Object.entries(main)) {
      const [{ connectionId }] = await connectionsOf(app, provider);
      expect(JSON.stringify(await app.agent.call('integrations_detail', { connectionId }))).toContain(
        `"metric":"${metric}"`,
      );
    }
  });

  test('a query that takes PostHog too long is asked again over fewer days', async () => {
    const timestamp = new Date(app.clock.now().getTime() - 2 * DAY).toISOString();
    await sideOf('posthog').put('events', { id: 'late', event: 'signed_up', timestamp, person_id: 'late' });
    await app.meta.inject({ kind: 'too_much_data', path: '/posthog/api/projects/1/query', times: 4 });
    await syncSources(app, 'posthog');
    await checkPostHog(app.agent, sandboxUrlOf(app));
  });

  test("an address in a campaign tag is not stored, and GA4's thresholding is passed on", async () => {
    await sideOf('ga4').put('traffic', {
      id: 'tagged',
      date: dayAgo(1),
      sessionSourceMedium: 'reader@example.org / email',
      sessions: 5,
    });
    await sideOf('ga4').put('properties', { id: '400000001', subjectToThresholding: true });
    onTestFinished(async () => {
      await sideOf('ga4').put('properties', { id: '400000001', subjectToThresholding: false });
      await syncSources(app, 'ga4');
    });
    await syncSources(app, 'ga4');
    const { source, series } = await seriesOf(app.agent, 'ga4', { breakdown: 'traffic_source', metrics: ['sessions'] });
    expect(series.at(-1)).toMatchObject({ segment: expect.stringMatching(/ \/ email$/), total: 5 });
    expect(source.notes).toEqual([expect.stringContaining('withheld')]);
    expect(await tablesHolding(app, 'reader@example.org')).toEqual([]);
  });

  test.each([
    ['stripe', { token: 'pk_live_123' }, 'begins with rk_'],
    ['revenuecat', { token: 'sandbox' }, 'project ID too'],
    ['revenuecat', { token: 'sandbox', projectId: 'other' }, 'does not belong'],
    ['posthog', { token: 'sandbox', projectId: '../1' }, 'is a number'],
    ['posthog', { token: 'sandbox', projectId: '1', host: 'posthog.example.com' }, 'with https://'],
    ['klaviyo', { token: 'pk_unknown' }, 'accounts:read'],
  ])('%s refuses %j', async (provider, form, remedy) => {
    expect((await submitSetup(app, { provider }, form)).html).toContain(remedy);
  });

  test('a self-hosted PostHog at a private address is never sent the key', async () => {
    const { visitor, newLink } = await newOwner(app, 'hosting');
    const { requests } = await app.meta.state();
    const host = sandboxUrlOf(app).replace('http:', 'https:');
    expect((await visitor.submit(await newLink('posthog'), { token: 'phx_key', projectId: '1', host })).html).toContain(
      'not a public web address',
    );
    expect((await app.meta.state()).requests).toBe(requests);
  });
});

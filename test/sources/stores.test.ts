import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { present } from '../../src/domain/collections.js';
import { addDays } from '../../src/domain/days.js';
import { coveredAfter } from '../../src/domain/sources/run.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { ensureSandboxSources } from '../../src/services/sources/sandbox-sources.js';
import { getWorkspace } from '../../src/store/access/workspaces.js';
import { type App, startApp } from '../support/app.js';
import type { Json } from '../support/meta.js';
import { connectionsOf, sandboxUrlOf, settle, syncSources, tablesHolding } from './rig.js';
import { localDay, ShopifySide } from './shopify-side.js';
import { SourceSide, totalOf } from './side.js';

const cleanup = new Cleanup();
afterAll(() => cleanup.run());
let app: App;
let us: ShopifySide;
let eu: ShopifySide;
let ids: { us: string; eu: string };
let today: string;

const ADDRESS = 'Someone.Private@Mail.Example.org';
const call = (name: string, input?: object) => app.agent.call(name, input);
const revenue = async (from: string, to = from, name = 'Demo store US') =>
  (await call('store_revenue', { from, to })).stores.filter((store: Json) => store.name === name);
const paidBack = (processedAt: string, amount: string, status = 'SUCCESS') => ({
  processedAt,
  transactions: [{ amount, status }],
});

/** Ties stores to a client of the first account until the test ends. Gives that client's row of pacing_review. */
async function pacedWith(...connectionIds: string[]) {
  const client = { operation: 'set', client: 'Paced', accountIds: [app.account.id] };
  await call('accounts_targets', { ...client, connectionIds });
  onTestFinished(() => call('accounts_targets', { operation: 'delete', client: 'Paced' }));
  return async () => (await call('pacing_review')).clients.find((row: Json) => row.client === 'Paced');
}

beforeAll(async () => {
  app = await startApp({ sources: ['shopify', 'stripe'], sandbox: { metaAccounts: 2 } }, cleanup);
  [us, eu] = [new ShopifySide(sandboxUrlOf(app)), new ShopifySide(sandboxUrlOf(app), 'sandbox-eu')];
  today = localDay('America/Los_Angeles', app.clock.now());
  const [first, second] = await connectionsOf(app, 'shopify');
  ids = { us: first.connectionId, eu: second.connectionId };
  // The clocks went back in Los Angeles on 2024-11-03, so that day has 25 hours.
  const noon = '2024-11-03T12:00:00-08:00';
  const refunds = [
    paidBack('2024-11-05T12:00:00-08:00', '30.10'),
    paidBack(noon, '5.00', 'PENDING'),
    paidBack(noon, '6.00', 'FAILURE'),
    { processedAt: noon, transactions: [] },
  ];
  await us.put(
    'orders',
    { id: '1', processedAt: '2024-11-03T06:59:59Z', total: '1.00' },
    {
      id: '2',
      processedAt: '2024-11-03T07:00:00Z',
      total: '100.10',
      currentTotal: '70.00',
      refunds,
      financialStatus: 'PARTIALLY_REFUNDED',
    },
    {
      id: '3',
      processedAt: '2024-11-04T07:59:59Z',
      total: '0.20',
      lines: Array.from({ length: 130 }, () => ({ title: `For ${ADDRESS}`, price: '0' })),
    },
    { id: '4', processedAt: '2024-11-04T08:00:00Z', total: '2.00' },
    { id: '5', processedAt: noon, total: '500.00', test: true, refunds: [paidBack(noon, '500.00')] },
    { id: '6', processedAt: noon, total: '70.00', cancelledAt: noon, refunds: [paidBack(noon, '70.00')] },
    // 40 was edited out before the buyer paid, and then a card of 50 is sold and spent.
    { id: '11', processedAt: '2024-10-01T20:00:00Z', total: '100.00', currentTotal: '60.00', received: '0' },
    {
      id: '12',
      processedAt: '2024-10-02T20:00:00Z',
      total: '58.00',
      lines: [
        { title: 'Gift card', price: '50.00', giftCard: true },
        { title: 'Mug', price: '8.00', unitCost: '3.00' },
      ],
    },
    { id: '13', processedAt: '2024-10-03T20:00:00Z', total: '50.00' },
    { id: '7', processedAt: noon, total: '7000', currency: 'JPY', financialStatus: null },
  );
  await us.put('customers', {
    id: '1',
    createdAt: noon,
    firstName: ADDRESS,
    email: ADDRESS,
    country: 'NZ',
    orders: 3,
    spent: '120.50',
  });
  await us.put('products', { id: '99', title: '100% wool_hat', status: 'DRAFT', prices: ['15.50', '9.00'] });
  await syncSources(app, 'shopify');
}, 120_000);

describe('store_revenue', () => {
  test("gives each store's last 30 whole days in its own currency", async () => {
    const { stores } = await call('store_revenue');
    const yesterday = addDays(today, -1);
    expect(stores).toMatchObject([
      {
        currency: 'USD',
        from: addDays(yesterday, -29),
        to: yesterday,
        gaps: [],
        ...(await us.revenue(addDays(yesterday, -29), yesterday)),
      },
      { currency: 'EUR', timeZone: 'Europe/Berlin', ...(await eu.revenue(stores[1].from, stores[1].to)) },
    ]);
    expect(stores[0].refunded).toBeGreaterThan(0);
  });

  test("cuts days in the store's zone, keeps currencies apart, and leaves out test and cancelled orders", async () => {
    expect(await revenue('2024-11-03')).toMatchObject([
      { currency: 'JPY', orders: 1, gross: 7000 },
      {
        currency: 'USD',
        orders: 2,
        gross: 100.3,
        refunded: 0,
        net: 100.3,
        refundedOnTheseOrders: 30.1,
        testOrders: 1,
        cancelledOrders: 1,
        cancelledTotal: 70,
      },
    ]);
  });

  test('counts a refund on the day that money went back', async () => {
    expect(await revenue('2024-11-05')).toMatchObject([
      { orders: 0, gross: 0, refunded: 30.1, net: -30.1, averageOrderValue: null },
    ]);
  });

  test('leaves out what was removed before it was paid for, and counts a gift card once', async () => {
    expect(await revenue('2024-10-01')).toMatchObject([{ gross: 60, net: 60 }]);
    expect(await revenue('2024-10-02', '2024-10-03')).toMatchObject([{ orders: 2, gross: 58 }]);
    const day = { from: '2024-10-02', to: '2024-10-02' };
    expect((await call('store_orders', day)).orders).toMatchObject([{ total: 58, gross: 8, lineCount: 2 }]);
    const { series } = await call('metrics_daily', { ...day, breakdown: 'product', metrics: ['product_sales'] });
    expect(series).toMatchObject([{ segment: 'Mug', total: 8 }]);

    const refunds = [paidBack('2024-10-05T20:00:00Z', '20.00')];
    await us.put('orders', { id: '11', received: '60.00', currentTotal: '40.00', refunds });
    await syncSources(app, 'shopify');
    expect(await revenue('2024-10-01', '2024-10-05')).toMatchObject([{ gross: 118, refunded: 20, net: 98 }]);
  });

  test('tells a day without orders from days that Shopify does not give', async () => {
    expect(await revenue('2024-12-01')).toMatchObject([{ orders: 0, net: 0, gaps: [] }]);
    expect(await revenue('2024-12-01', '2024-12-01', 'Demo store EU')).toMatchObject([
      { orders: null, gross: null, net: null },
    ]);
    const [from, to] = [addDays(today, -80), addDays(today, -1)];
    const [{ gaps, notes, ...figures }] = await revenue(from, to, 'Demo store EU');
    const opensOn = localDay('Europe/Berlin', new Date(Number(app.clock.now()) - 60 * 86_400_000));
    expect(gaps).toEqual([{ from, to: opensOn }]);
    expect(notes.join()).toContain('read_all_orders');
    const { orders, gross } = await eu.revenue(addDays(opensOn, 1), to);
    expect(figures).toMatchObject({ orders, gross });
  });

  test('refuses a period that runs backwards', async () => {
    await expect(call('store_revenue', { from: '2024-02-02', to: '2024-02-01' })).rejects.toThrow(
      'from: 2024-02-02 is after',
    );
  });
});

describe('the listings', () => {
  test('orders of both stores come newest first, page after page', async () => {
    const first = await call('store_orders', { limit: 50 });
    const second = await call('store_orders', { limit: 50, after: first.nextCursor });
    const newest = [...(await us.all('orders')), ...(await eu.all('orders'))]
      .map(({ processedAt }) => processedAt)
      .sort()
      .reverse();
    expect([...first.orders, ...second.orders].map(({ placedAt }) => placedAt)).toEqual(newest.slice(0, 100));
  });

  test('orders are filtered by day and status, and count all their lines', async () => {
    const day = { from: '2024-11-03', to: '2024-11-03' };
    const { orders, sources } = await call('store_orders', day);
    expect(orders).toMatchObject([
      { id: '3', lineCount: 130 },
      { id: '7', financialStatus: null },
      { id: '6', cancelled: true },
      { id: '5', test: true },
      { id: '2' },
    ]);
    expect(sources).toMatchObject([{ gaps: [] }, { gaps: [day] }]);
    expect(await call('store_orders', { ...day, financialStatus: 'PARTIALLY_REFUNDED' })).toMatchObject({
      total: 1,
      orders: [{ total: 100.1, refunded: 30.1, currentTotal: 70, fulfilmentStatus: 'fulfilled' }],
    });
    await expect(call('store_orders', { financialStatus: 'payed' })).rejects.toThrow(
      'financialStatus: give one of paid',
    );
  });

  test('products are searched by title, in which % and _ are plain text', async () => {
    expect((await call('store_products', { search: '%' })).products).toMatchObject([
      { title: '100% wool_hat', status: 'draft', minPrice: 9, maxPrice: 15.5, inventory: null, type: null },
    ]);
    expect(
      (await call('store_products', { search: 'WOOL', status: 'active' })).products.map(({ title }: Json) => title),
    ).toEqual(['Wool socks', 'Wool socks']);
  });

  test("no table holds a customer's address, even once it has been searched for", async () => {
    expect((await call('store_customers', { search: ADDRESS })).customers).toMatchObject([
      { emailDomain: 'mail.example.org', country: 'NZ', orderCount: 3, spent: 120.5, currency: 'USD' },
    ]);
    expect(await tablesHolding(app, 'mail.example.org')).toEqual(['source_customers']);
    for (const text of ['Someone.Private', (await us.all('customers'))[0].email])
      expect(await tablesHolding(app, text)).toEqual([]);
  });

  test("Stripe's customers have the sum of their payments, less refunds", async () => {
    const stripe = new SourceSide(sandboxUrlOf(app), 'stripe');
    const [[{ connectionId }], charges, refunds] = await Promise.all([
      connectionsOf(app, 'stripe'),
      stripe.rows('charges'),
      stripe.rows('refunds'),
    ]);
    const refund = present(
      refunds.find(({ status }) => status === 'succeeded'),
      'refund',
    );
    const { customer: id } = charges.find((charge) => charge.id === refund.charge);
    const own = charges.filter(
      ({ customer, captured, status }) => customer === id && captured && status === 'succeeded',
    );
    const back = refunds.filter(({ charge, status }) => status === 'succeeded' && own.some((one) => one.id === charge));
    const customers: Json[] = [];
    for (let offset = 0; offset !== null; ) {
      const page = await call('store_customers', { connectionId, limit: 100, offset });
      customers.push(...page.customers);
      offset = page.nextOffset;
    }
    expect(customers).toHaveLength((await stripe.rows('customers')).length);
    expect(customers.find((customer) => customer.id === id)).toMatchObject({
      orderCount: own.length,
      spent: (totalOf(own, (charge) => charge.amount) - totalOf(back, ({ amount }) => amount)) / 100,
    });
  });
});

test("sessions, and what the products cost, reach the store's daily series", async () => {
  const day = addDays(today, -3);
  const seriesOf = async (metric: string, breakdown?: string) =>
    (await call('metrics_daily', { from: day, to: day, metrics: [metric], breakdown })).series.filter(
      ({ source, provider }: Json) => provider === 'shopify' && source === 'Demo store US',
    );
  const sessions = (await us.all('sessions')).filter((row) => row.day === day);
  expect(await seriesOf('sessions')).toMatchObject([{ total: totalOf(sessions, (row) => row.sessions) }]);
  const british = sessions.filter((row) => row.session_country === 'United Kingdom');
  expect(await seriesOf('sessions', 'country')).toContainEqual(
    expect.objectContaining({ segment: 'GB', total: totalOf(british, (row) => row.sessions) }),
  );
  const lines = (await us.all('orders'))
    .filter(
      ({ test, cancelledAt, processedAt }) =>
        !test && !cancelledAt && localDay('America/Los_Angeles', processedAt) === day,
    )
    .flatMap((order) => order.lines);
  expect(await seriesOf('cost_of_goods')).toMatchObject([
    { total: totalOf(lines, ({ unitCost, quantity, returned }) => unitCost * (quantity - returned)) },
  ]);
});

test('a store is hidden from a limited member until it is tied to a client that they reach whole', async () => {
  const other = present(app.accounts[1], 'second account');
  const [own, stranger] = [
    await app.addMember('member', { accountIds: [app.account.id] }),
    await app.addMember('admin', { accountIds: [other.id] }),
  ];
  async function seenBy({ agent }: typeof own) {
    const tools = [
      'store_revenue',
      'store_orders',
      'store_customers',
      'store_products',
      'integrations_status',
      'pacing_review',
    ];
    const told = JSON.stringify(await Promise.all(tools.map((tool) => agent.call(tool))));
    return Object.entries(ids).flatMap(([name, id]) => (told.includes(id) ? name : []));
  }
  expect(await seenBy(own)).toEqual([]);
  expect((await own.agent.call('pacing_review')).note).toBeUndefined();
  expect((await call('pacing_review')).note).toContain('"Demo store US"');

  await call('accounts_targets', {
    operation: 'set',
    client: 'US',
    accountIds: [app.account.id],
    connectionIds: [ids.us],
  });
  expect([await seenBy(own), await seenBy(stranger)]).toEqual([['us'], []]);
  for (const tool of ['store_customers', 'integrations_detail'])
    await expect(stranger.agent.call(tool, { connectionId: ids.us })).rejects.toThrow('not_found');
  await expect(stranger.agent.call('integrations_sync', { provider: 'shopify', connectionId: ids.us })).rejects.toThrow(
    'not_found',
  );
  await expect(
    call('accounts_targets', { operation: 'set', client: 'EU', accountIds: [other.id], connectionIds: [ids.us] }),
  ).rejects.toThrow('belongs to "US"');
  expect((await app.agent.raw('store_revenue', { accountIds: [other.id] })).result.stores).toEqual([]);

  await call('accounts_targets', { operation: 'delete', client: 'US' });
  expect(await seenBy(own)).toEqual([]);
});

test("pacing_review sets a client's store revenue beside its spend and what the platforms claim", async () => {
  const rowOf = await pacedWith(ids.us);
  const row = await rowOf();
  const period = { from: `${row.through.slice(0, 8)}01`, to: row.through };
  const { orders, gross, net } = await us.revenue(period.from, period.to);
  const [claimed] = (await call('pacing_review', { accountIds: [app.account.id] })).totals;
  expect(row).toMatchObject({ storeOrders: orders, storeGross: gross, storeNet: net, claimedRevenue: claimed.revenue });
  expect(row.blendedRoas ?? 0).toBeCloseTo(row.spend ? net / row.spend : 0, 1);

  await call('accounts_targets', {
    operation: 'set',
    client: 'Paced',
    accountIds: [app.account.id],
    connectionIds: [ids.us, ids.eu],
  });
  const mixed = await rowOf();
  expect(mixed).toMatchObject({ storeNet: net, storeNote: expect.stringMatching(/"Demo store EU" took -?EUR/) });
  expect(mixed.blendedRoas).toBeUndefined();
});

test('a warm start brings stale sources up to date without reading them again from the beginning', async () => {
  const { db } = app.deps;
  const rereads = async () =>
    (await sql`select reread_at from source_streams where stream = 'orders' order by connection_id`.execute(db)).rows;
  const before = await rereads();
  await sql`update source_streams set synced_at = synced_at - interval '2 hours' where connection_id in (${ids.us}, ${ids.eu})`.execute(
    db,
  );
  const workspace = await getWorkspace(db, app.account.workspaceId);
  await ensureSandboxSources(app.deps, workspace, { url: sandboxUrlOf(app), isUnchanged: true, sources: ['shopify'] });
  await settle(app);
  expect(await rereads()).toEqual(before);
  const { sources } = await call('store_orders');
  expect(Number(app.clock.now()) - Date.parse(sources[0].syncedAt)).toBeLessThan(3_600_000);
});

test('a day that was read only in part never passes for a poor one', async () => {
  const day = localDay('America/Los_Angeles', app.clock.now());
  const pacedRow = await pacedWith(ids.us);
  const readAgo = (hours: number) =>
    sql`update source_streams set synced_at = synced_at - ${hours} * interval '1 hour' where connection_id = ${ids.us}`.execute(
      app.deps.db,
    );
  expect(await revenue(day)).toMatchObject([{ partialDay: day, notes: [expect.stringContaining('was not over')] }]);

  // The ad account has been read a day further than the store.
  await readAgo(24);
  const before = addDays(day, -1);
  const { series } = await call('metrics_daily', { from: addDays(day, -3), to: before, metrics: ['net_profit'] });
  expect(series[0]).toMatchObject({ source: 'Demo store US', gaps: [{ to: before }] });
  expect(await pacedRow()).not.toHaveProperty('storeNet');
  await readAgo(-24);

  await app.meta.inject({ kind: 'revoked_token', path: '/shopify/', times: 1000 });
  onTestFinished(async () => {
    await app.meta.clearFaults();
    await syncSources(app, 'shopify');
  });
  await syncSources(app, 'shopify');
  expect(await revenue(day)).toMatchObject([{ gross: null, gaps: [{ from: day, to: day }], partialDay: null }]);
  expect(await revenue(before)).toMatchObject([{ gaps: [] }]);
  // For part of each day, the two stores have different dates.
  for (const [name, timeZone] of [
    ['Demo store US', 'America/Los_Angeles'],
    ['Demo store EU', 'Europe/Berlin'],
  ] as const) {
    const own = localDay(timeZone, app.clock.now());
    const { series } = await call('metrics_daily', { from: own, to: own, metrics: ['net_profit', 'sessions'] });
    expect(series.filter(({ source }: Json) => source === name)).toEqual([]);
  }
  expect(await pacedRow()).not.toHaveProperty('storeNet');
});

test('days that no pass could read are never counted as covered', () => {
  const place = { startedAt: '', since: '2026-01-01T00:00:00Z', cursor: null, notes: [] };
  expect(coveredAfter({ coveredFrom: '2025-11-01', lastDay: '2026-01-01' }, place, '2025-12-20')).toBe('2025-11-01');
  expect(coveredAfter({ coveredFrom: null, lastDay: '2026-01-01' }, place, '2026-01-02')).toBe('2026-01-02');
});

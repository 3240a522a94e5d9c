import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { addDays } from '../../src/domain/days.js';
import { DAY, later, MINUTE, SECOND } from '../../src/domain/time.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { restoreSchedules, wakeOverdue } from '../../src/services/sweep.js';
import { sourceScheduleId, sourceWorkflowId } from '../../src/workflows/names.js';
import { type App, startApp } from '../support/app.js';
import { devServer } from '../support/clock.js';
import type { Json } from '../support/meta.js';
import { connectionsOf, PATIENTLY, sandboxUrlOf, settle, submitSetup, syncSources } from './rig.js';
import { localDay, ShopifySide } from './shopify-side.js';
import { totalOf } from './side.js';

const FORM = { shop: 'https://admin.shopify.com/store/sandbox-eu/orders', token: 'sandbox', clientId: 'sandbox' };
const SCOPES = ['read_orders', 'read_customers', 'read_products', 'read_reports'];

const cleanup = new Cleanup();
afterAll(() => cleanup.run());
let app: App;
let shop: ShopifySide;
let connectionId: string;
let usualSettings: object;
let nextId = 1;

beforeAll(async () => {
  app = await startApp({ backEnd: devServer }, cleanup);
  shop = new ShopifySide(sandboxUrlOf(app), 'sandbox-eu');
  const { ordersServed: _, ...settings } = await shop.send('GET', 'settings');
  usualSettings = settings;
});

// Each test begins with a store that has just been read for the first time.
beforeEach(async () => {
  await app.meta.clearFaults();
  if (connectionId)
    await app.agent.call('integrations_disconnect', { provider: 'shopify', connectionId, deleteData: true });
  await shop.set(usualSettings);
  await submitSetup(app, { provider: 'shopify' }, FORM);
  await settle(app);
  ({ connectionId } = await status());
});

const status = async () => (await connectionsOf(app, 'shopify'))[0];
const sync = () => syncSources(app, 'shopify');
const requestSync = () => app.agent.call('integrations_sync', { provider: 'shopify', connectionId });
const placeOrder = (extra = {}) =>
  shop.put('orders', { id: String(nextId++), processedAt: app.clock.now().toISOString(), total: '10.01', ...extra });
const ordersServed = async () => (await shop.send('GET', 'settings')).ordersServed;

async function reconnect() {
  expect((await submitSetup(app, { connectionId }, FORM)).html).toContain('Connected');
  await settle(app);
}

/** Reads the orders from before the last 60 days, and takes that scope away again. */
async function readOlderOrders() {
  await shop.set({ scopes: [...SCOPES, 'read_all_orders'] });
  await sync();
  await shop.set({ scopes: SCOPES });
}

async function expectRight(days = 30) {
  const to = localDay((await shop.send('GET', 'settings')).timeZone, app.clock.now());
  const { orders, gross } = await shop.revenue(addDays(to, -days), to);
  expect((await app.agent.call('store_revenue', { from: addDays(to, -days), to })).stores).toMatchObject([
    { orders, gross, gaps: [] },
  ]);
}

test('setup refuses what is no store, a wrong secret, an app without orders and the renewal of another store', async () => {
  const pageFor = async (form: object, link: Json = { provider: 'shopify' }) =>
    (await submitSetup(app, link, { ...FORM, ...form })).html;
  expect(await pageFor({ shop: 'shop.example.com' })).toContain('give its myshopify.com address');
  expect(await pageFor({ token: 'wrong' })).toContain('did not accept the token');
  expect(await pageFor({ shop: 'sandbox' }, { connectionId })).toContain('That is not the secret of');
  await new ShopifySide(sandboxUrlOf(app)).set({ scopes: ['read_products'] });
  expect(await pageFor({ shop: 'sandbox' })).toContain('lacks the read_orders scope');
  expect(await connectionsOf(app, 'shopify')).toHaveLength(1);
});

test('its detail gives coverage, freshness and a trend', async () => {
  const detail = await app.agent.call('integrations_detail', { connectionId });
  expect(detail.coverage).toMatchObject({ customers: (await shop.all('customers')).length, products: 8 });
  expect(detail.streams).toContainEqual(
    expect.objectContaining({ stream: 'orders', coveredFrom: expect.any(String), syncedAt: expect.any(String) }),
  );
  const [{ day, value }] = detail.trend;
  expect([detail.trend.length, value]).toEqual([14, (await shop.revenue(day, day)).net]);
});

test('a later sync reads only what has changed, with a new token if one lapses on the way', async () => {
  await app.clock.advance(20 * MINUTE);
  await sync();
  const before = await ordersServed();
  await placeOrder();
  await app.meta.inject({ kind: 'revoked_token', path: 'graphql.json', skip: 1 });
  await sync();
  expect((await ordersServed()) - before).toBe(1);
  await expectRight();
});

test('a sync is followed with jobs_status', async () => {
  app.clock.advanceWithoutTimers(MINUTE);
  const askedAt = Number(app.clock.now());
  await app.meta.inject({ kind: 'throttle', path: 'graphql.json', delayMs: MINUTE });
  const [{ jobId: id }] = (await requestSync()).jobs;
  await expect.poll(async () => (await status()).waitingFor, PATIENTLY).toContain('limiting');
  const { createdAt, ...running } = await app.agent.call('jobs_status', { id });
  expect(running).toMatchObject({ status: 'running', detail: expect.stringContaining('limiting') });
  expect(running).not.toHaveProperty('finishedAt');
  expect(Date.parse(createdAt)).toBeGreaterThanOrEqual(askedAt);

  await app.clock.advance(MINUTE);
  await settle(app);
  const job = { kind: 'background', id, status: 'succeeded', createdAt, detail: 'Sync of "Demo store EU".' };
  const { finishedAt, ...finished } = await app.agent.call('jobs_status', { id });
  expect(finished).toMatchObject(job);
  expect(Date.parse(finishedAt)).toBeGreaterThanOrEqual(askedAt + MINUTE);
  expect(Date.parse(finishedAt)).toBeLessThanOrEqual(Number(app.clock.now()));
  expect((await app.agent.call('jobs_status', { kind: 'background' })).jobs).toContainEqual(
    expect.objectContaining(job),
  );
});

test('a sync keeps within a small bucket and a low limit of cost', async () => {
  await shop.set({ restoreRate: 20, mostCost: 550 });
  // The bucket fills again after the first sync.
  app.clock.advanceWithoutTimers(MINUTE);
  const startedAt = Number(app.clock.now());
  await reconnect();
  // Its pages cost more than the bucket holds, so some of them were waited for.
  expect(Number(app.clock.now()) - startedAt).toBeGreaterThan(20 * SECOND);
  expect(await status()).toMatchObject({ status: 'connected' });
  await expectRight();
});

test.for(['unapproved', 'not_on_plan'])(
  'personal fields that are %s are left out, and the figures stay whole',
  async (personalData) => {
    await shop.set({ personalData });
    await placeOrder();
    await reconnect();
    await expectRight();
    expect(await app.agent.call('store_customers', { limit: 1 })).toMatchObject({
      sources: [{ notes: [expect.stringContaining('protected customer data')] }],
      customers: [{ name: null, emailDomain: null, orderCount: 1 }],
    });
    expect((await status()).lastError).toMatch(/^sessions: /);
  },
);

test('a report of sessions that is too large is asked for again over fewer days', async () => {
  const [first, second] = [3, 2].map((days) => addDays(localDay('Europe/Berlin', app.clock.now()), -days));
  const counts = { sessions: 1, online_store_visitors: 1, sessions_that_completed_checkout: 0 };
  const rows = Array.from({ length: 1000 }, (_, index) => ({
    ...counts,
    id: `many-${index}`,
    day: index % 2 ? first : second,
    referrer_source: `site ${index}`,
    session_country: 'Germany',
  }));
  await shop.put('sessions', ...rows);
  onTestFinished(() => shop.put('sessions', ...rows.map(({ id }) => ({ id, sessions: 0 }))));
  await sync();
  const period = { from: first, to: second };
  const { series } = await app.agent.call('metrics_daily', {
    ...period,
    metrics: ['sessions'],
    breakdown: 'traffic_source',
  });
  const all = (await shop.all('sessions')).filter(({ day }) => day === first || day === second);
  expect(totalOf(series, ({ total }: Json) => total)).toBe(totalOf(all, ({ sessions }) => sessions));
});

test('a new scope closes the gap, and a new time zone moves the days', async () => {
  await shop.set({ scopes: [...SCOPES, 'read_all_orders'], timeZone: 'Pacific/Auckland' });
  await sync();
  await expectRight(100);
  await expectRight(2);
});

test('its Schedule syncs it, and the sweep restarts a sync that Temporal has lost', async () => {
  await restoreSchedules(app.deps);
  await placeOrder();
  await app.temporal.schedule.getHandle(sourceScheduleId(connectionId)).trigger();
  await expect.poll(() => expectRight().then(() => true), PATIENTLY).toBe(true);
  await settle(app);

  await placeOrder();
  await app.meta.inject({ kind: 'throttle', path: 'graphql.json', delayMs: MINUTE });
  await requestSync();
  await expect.poll(async () => (await status()).waitingFor, PATIENTLY).toContain('limiting');
  await app.temporal.workflow.getHandle(sourceWorkflowId(connectionId)).terminate();
  app.clock.advanceWithoutTimers(2 * MINUTE);
  await wakeOverdue(app.deps);
  await settle(app);
  await expectRight();
});

test('the weekly reading drops a deleted order, and keeps those that have left the window and what they cost', async () => {
  await readOlderOrders();
  const processedAt = later(app.clock.now(), -DAY).toISOString();
  const day = localDay('Europe/Berlin', processedAt);
  const costOf = async () =>
    (await app.agent.call('metrics_daily', { from: day, to: day, metrics: ['cost_of_goods'] })).series[0]?.total;
  await shop.put('orders', {
    id: '500',
    processedAt,
    total: '9.00',
    lines: [{ title: 'Mug', price: '9.00', unitCost: '4.00' }],
  });
  await placeOrder({ id: '501' });
  await sync();
  expect(await costOf()).toBe(4);
  await shop.put('orders', { id: '500', lines: [{ title: 'Mug', price: '9.00', unitCost: '5.00' }] });
  await shop.send('DELETE', 'orders/501');
  await app.clock.advance(8 * DAY);
  await sync();
  await expectRight(110);
  expect(await costOf()).toBe(4);
});

test('disconnecting uninstalls the app unless it may do other work, and ends the sync and its Schedule', async () => {
  const end = () => app.agent.call('integrations_disconnect', { provider: 'shopify', connectionId });
  await readOlderOrders();
  await shop.set({ scopes: [...SCOPES, 'read_inventory'] });
  await app.meta.inject({ kind: 'throttle', path: 'graphql.json', delayMs: MINUTE });
  await requestSync();
  await expect.poll(async () => (await status()).waitingFor, PATIENTLY).toContain('limiting');
  expect(await end()).toMatchObject({ revokedAtProvider: false, message: expect.stringContaining('Settings, Apps') });
  await expect(app.temporal.schedule.getHandle(sourceScheduleId(connectionId)).describe()).rejects.toThrow();
  await app.clock.advance(2 * MINUTE);
  const before = (await app.meta.state()).requests;
  await app.deps.runs.wakeSource(connectionId);
  await app.temporal.workflow.getHandle(sourceWorkflowId(connectionId)).result();
  expect((await app.meta.state()).requests).toBe(before);
  expect((await app.agent.call('store_orders')).total).toBe(0);

  await shop.set({ scopes: SCOPES });
  await submitSetup(app, { provider: 'shopify' }, { ...FORM, clientId: '' });
  expect(await end()).toMatchObject({ revokedAtProvider: false });
  await submitSetup(app, { provider: 'shopify' }, FORM);
  await settle(app);
  await expectRight(110);
  expect(await end()).toMatchObject({ revokedAtProvider: true, message: expect.stringContaining('uninstalled') });
  expect(await shop.send('GET', 'settings')).toMatchObject({ installed: false });
});

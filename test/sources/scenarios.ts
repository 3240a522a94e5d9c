import { expect } from 'vitest';
import { addDays } from '../../src/domain/days.js';
import { DAY } from '../../src/domain/time.js';
import type { App } from '../support/app.js';
import { connectionsOf, sandboxUrlOf } from './rig.js';
import { localDay, ShopifySide } from './shopify-side.js';
import { demoDay, SourceSide } from './side.js';
import { checkGa4, checkKlaviyo, checkPostHog, checkRevenueCat, checkStripe } from './truths.js';

interface Scenario {
  provider: string;
  /** What the person types on the setup page, by the fields' names. */
  form: Record<string, string>;
  /** How many of the source's requests a sync makes before the one that the kill interrupts. */
  killAfter: number;
  /** Makes the source give short pages, and a few empty ones. Called before each sync. */
  shorten(app: App): Promise<unknown>;
  /** Changes data at the source. Called in rounds 1 and 2. */
  change(app: App, round: number): Promise<unknown>;
  /** Compares the tools' answers with figures worked out from the source's raw data. */
  check(app: App): Promise<unknown>;
  /** Shows that the first sync went on from where it was killed. */
  checkResumed?(app: App): Promise<unknown>;
}

const shopOf = (app: App) => new ShopifySide(sandboxUrlOf(app));
const ago = (app: App, days: number) => new Date(app.clock.now().getTime() - days * DAY);

function scenario(
  provider: string,
  { form = {}, mostPerPage, killAfter }: { form?: Record<string, string>; mostPerPage: number; killAfter: number },
  check: typeof checkStripe,
  change: (side: SourceSide, app: App, round: number) => Promise<unknown>,
): Scenario {
  const sideOf = (app: App) => new SourceSide(sandboxUrlOf(app), provider);
  return {
    provider,
    killAfter,
    form: { token: 'sandbox', ...form },
    shorten: (app) => sideOf(app).configure({ mostPerPage, emptyPages: 2 }),
    change: (app, round) => change(sideOf(app), app, round),
    check: (app) => check(app.agent, sandboxUrlOf(app)),
  };
}

const shopify: Scenario = {
  provider: 'shopify',
  form: { shop: 'sandbox.myshopify.com', token: 'sandbox', clientId: 'sandbox' },
  killAfter: 9,
  shorten: (app) => shopOf(app).set({ mostPerPage: 120, emptyPages: 2 }),

  async change(app, round) {
    const shop = shopOf(app);
    const now = app.clock.now().toISOString();
    const open = (await shop.all('orders')).filter(
      ({ test, cancelledAt, refunds }) => !test && !cancelledAt && refunds.length === 0,
    );
    const [refunded, cancelled, edited] = open.slice(round * 10);
    await shop.put(
      'orders',
      { id: refunded.id, refunds: [{ processedAt: now, transactions: [{ amount: '11.11' }] }] },
      { id: cancelled.id, cancelledAt: now },
      { id: edited.id, total: '999.99' },
      { id: `90000${round}`, processedAt: now, total: '45.67', lines: [{ title: 'Wool socks', price: '45.67' }] },
    );
    await shop.put('customers', { id: `90000${round}`, createdAt: now, email: 'new@example.com' });
    await shop.send('DELETE', `products/${round}`);
  },

  async check(app) {
    const shop = shopOf(app);
    const today = localDay('America/Los_Angeles', app.clock.now());
    for (const days of [0, 7, 120]) {
      const from = addDays(today, -days);
      expect((await app.agent.call('store_revenue', { from, to: today })).stores).toMatchObject([
        { gaps: [], ...(await shop.revenue(from, today)) },
      ]);
    }
    const [{ connectionId }] = await connectionsOf(app, 'shopify');
    for (const [kind, input] of Object.entries({ orders: {}, customers: { connectionId }, products: {} }))
      expect((await app.agent.call(`store_${kind}`, input)).total).toBe((await shop.all(kind)).length);
  },

  // At most the two pages in hand were read twice.
  async checkResumed(app) {
    const shop = shopOf(app);
    const { ordersServed } = await shop.send('GET', 'settings');
    expect(ordersServed).toBeLessThanOrEqual((await shop.all('orders')).length + 240);
  },
};

/** One for each source, for `life.test.ts`. */
export const SCENARIOS = [
  shopify,

  scenario('stripe', { mostPerPage: 40, killAfter: 8 }, checkStripe, async (side, app, round) => {
    const created = Math.floor(ago(app, 2).getTime() / 1000);
    await side.put('subscriptions', { id: `sub_000${round}`, status: 'canceled', ended_at: created });
    await side.put('subscriptions', { id: 'sub_0006', items: [{ price: 'price_club', quantity: 10 * round }] });
    await side.put('subscriptions', {
      id: `sub_new_${round}`,
      customer: 'cus_0000',
      items: [{ price: 'price_yearly' }],
    });
    await side.put('refunds', { id: `re_late_${round}`, created, charge: 'ch_0007_7', amount: 400 });
    await side.put('charges', { id: `ch_late_${round}`, created, amount: 4321 });
  }),

  scenario(
    'revenuecat',
    { form: { projectId: 'proj_sandbox' }, mostPerPage: 1, killAfter: 3 },
    checkRevenueCat,
    (side, app, round) =>
      side.put(
        'days',
        { id: ago(app, 20).toISOString().slice(0, 10), revenue: round - 5.5 },
        { id: ago(app, 1).toISOString().slice(0, 10), mrr: 3000 + round, trials: round },
      ),
  ),

  scenario(
    'posthog',
    { form: { projectId: '1' }, mostPerPage: 30, killAfter: 10 },
    checkPostHog,
    async (side, app, round) => {
      const timestamp = ago(app, 2).toISOString();
      await side.put('events', {
        id: `late-${round}`,
        event: "shared 'route'",
        timestamp,
        person_id: `late-${round}`,
        count: 3,
      });
      await side.remove('events', `${demoDay(timestamp)}-$pageview-${round}`);
    },
  ),

  scenario('klaviyo', { mostPerPage: 3, killAfter: 8 }, checkKlaviyo, (side, app, round) => {
    const order = { metric_id: 'Plc8Or', datetime: ago(app, 3).toISOString(), sum_value: 77.7 };
    return side.put(
      'events',
      { id: `open-${round}`, metric_id: 'Opn4Em', datetime: order.datetime, count: 9, unique: 4 },
      { id: `sms-${round}`, ...order, $attributed_channel: '$sms_channel' },
      { id: `euro-${round}`, ...order, $attributed_channel: '$email_channel', $value_currency: 'EUR' },
    );
  }),

  scenario('ga4', { mostPerPage: 500, killAfter: 6 }, checkGa4, async (side, app, round) => {
    const date = demoDay(ago(app, 4));
    await side.put('traffic', {
      id: `late-${round}`,
      date,
      countryId: 'NZ',
      sessions: 50,
      totalUsers: 9,
      transactions: 1,
      purchaseRevenue: 20.05,
    });
    await side.remove('items', `${date} ${['Rain shell', 'Wool socks'][round - 1]}`);
  }),
];

import { afterAll, beforeAll, expect, test } from 'vitest';
import { DAY, HOUR } from '../../src/domain/time.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { type App, startApp } from '../support/app.js';
import type { Json } from '../support/meta.js';
import { sandboxUrlOf, syncSources } from './rig.js';
import { demoDay, SourceSide } from './side.js';

const cleanup = new Cleanup();
afterAll(() => cleanup.run());
let app: App;
let stripe: SourceSide;

const seconds = (fromNowMs: number) => Math.floor((app.clock.now().getTime() + fromNowMs) / 1000);
const sync = () => syncSources(app, 'stripe');
const rowOf = async (table: string, currency: string, period: object = {}): Promise<Json> =>
  (await app.agent.call('saas_performance', period))[table].find(
    (row: Json) => row.currency === currency.toUpperCase(),
  );

const plain = (amount: string, recurring = {}) => ({ unit_amount_decimal: amount, recurring });
const TIERS = [
  { up_to: 5, unit_amount_decimal: '1000', flat_amount_decimal: '200' },
  { up_to: 10, unit_amount_decimal: '800' },
  { up_to: null, unit_amount_decimal: '500', flat_amount_decimal: '100' },
];
const PERCENT = { percent_off: 10 };

interface Case {
  /** Each has a currency of its own, which keeps its figures apart. */
  currency: string;
  items: (Json & { quantity?: number; coupons?: Json[] })[];
  coupons?: Json[];
  customerCoupon?: Json;
  terms?: Json;
  mrr: number;
}

const CASES: Record<string, Case> = {
  'a year is twelve months': {
    currency: 'aud',
    items: [{ ...plain('10000', { interval: 'year' }), quantity: 3 }],
    mrr: 25,
  },
  'two weeks come 26 times a year': {
    currency: 'cad',
    items: [plain('600', { interval: 'week', interval_count: 2 })],
    mrr: 13,
  },
  'a day comes 365 times a year': { currency: 'chf', items: [plain('120', { interval: 'day' })], mrr: 36.5 },
  'graduated tiers price each unit at its own': {
    currency: 'gbp',
    items: [{ tiers_mode: 'graduated', tiers: TIERS, quantity: 12 }],
    mrr: 2 + 50 + 40 + 1 + 10,
  },
  'volume tiers price all at the one reached': {
    currency: 'nzd',
    items: [{ tiers_mode: 'volume', tiers: TIERS, quantity: 10 }],
    mrr: 80,
  },
  'packs round up': {
    currency: 'sek',
    items: [{ ...plain('5000'), transform_quantity: { divide_by: 10, round: 'up' }, quantity: 21 }],
    mrr: 150,
  },
  'a fraction of a cent counts': { currency: 'nok', items: [{ ...plain('0.00005'), quantity: 2_000_000 }], mrr: 1 },
  "a price's other currency has its own tiers": {
    currency: 'dkk',
    items: [
      {
        currency: 'usd',
        tiers_mode: 'volume',
        tiers: TIERS,
        currency_options: { dkk: { tiers: [{ unit_amount_decimal: '7000' }] } },
        quantity: 2,
      },
    ],
    mrr: 140,
  },
  "an item's discount comes before the subscription's": {
    currency: 'pln',
    items: [{ ...plain('10000'), coupons: [{ amount_off: 2000 }] }, plain('5000')],
    coupons: [PERCENT],
    mrr: 117,
  },
  'an amount off a yearly invoice is spread over the year': {
    currency: 'czk',
    items: [plain('120000', { interval: 'year' })],
    coupons: [{ amount_off: 24000 }],
    mrr: 80,
  },
  'a discount never goes below zero': {
    currency: 'mxn',
    items: [plain('500')],
    coupons: [{ amount_off: 900 }],
    mrr: 0,
  },
  'a discount for one invoice is not recurring': {
    currency: 'brl',
    items: [plain('1000')],
    coupons: [{ ...PERCENT, duration: 'once' }],
    mrr: 10,
  },
  'a discount for one product spares the others': {
    currency: 'sgd',
    items: [{ ...plain('1000'), product: 'prod_a' }, plain('3000')],
    coupons: [{ percent_off: 50, applies_to: { products: ['prod_a'] } }],
    mrr: 35,
  },
  'a deleted coupon goes on applying': {
    currency: 'hkd',
    items: [plain('1000')],
    coupons: [{ ...PERCENT, deleted: true }],
    mrr: 9,
  },
  "a customer's discount holds": { currency: 'inr', items: [plain('1000')], customerCoupon: PERCENT, mrr: 9 },
  "a subscription's discount replaces the customer's": {
    currency: 'zar',
    items: [plain('1000')],
    customerCoupon: PERCENT,
    coupons: [{ percent_off: 20 }],
    mrr: 8,
  },
  'items past the first page count': { currency: 'thb', items: Array(12).fill(plain('100')), mrr: 12 },
  'paused collection brings nothing in': {
    currency: 'ils',
    items: [plain('1000')],
    terms: { pause_collection: { behavior: 'void' } },
    mrr: 0,
  },
  'an unpaid subscription brings nothing in': {
    currency: 'php',
    items: [plain('1000')],
    terms: { status: 'unpaid' },
    mrr: 0,
  },
  'won have no decimals': { currency: 'krw', items: [plain('9900')], mrr: 9900 },
  'ariary have none, unlike in ISO 4217': { currency: 'mga', items: [plain('9900')], mrr: 9900 },
  'krónur have two, unlike in ISO 4217': { currency: 'isk', items: [plain('99000')], mrr: 990 },
  'dinars have three': { currency: 'kwd', items: [plain('9990')], mrr: 9.99 },
  'an item without a price is left out': {
    currency: 'ron',
    items: [plain('1000'), { unit_amount_decimal: null }, plain('5', { usage_type: 'metered' })],
    mrr: 10,
  },
};

async function subscribe({ currency, items, coupons, customerCoupon, terms }: Omit<Case, 'mrr'>) {
  let count = 0;
  async function add(collection: string, row: Json): Promise<string> {
    const id = `${collection}_${currency}_${count++}`;
    await stripe.put(collection, { id, currency, ...row });
    return id;
  }
  const discountsOf = (all: Json[] = []) =>
    Promise.all(all.map(async ({ end, ...coupon }) => ({ coupon: await add('coupons', coupon), end })));
  const [discount] = await discountsOf(customerCoupon && [customerCoupon]);
  await stripe.put('customers', { id: `cus_${currency}`, discount });
  const priced = items.map(async ({ quantity, coupons, ...price }) => ({
    price: await add('prices', price),
    quantity,
    discounts: await discountsOf(coupons),
  }));
  const subscription = {
    customer: `cus_${currency}`,
    currency,
    items: await Promise.all(priced),
    discounts: await discountsOf(coupons),
  };
  await stripe.put('subscriptions', { id: `sub_${currency}`, created: seconds(-40 * DAY), ...subscription, ...terms });
}

beforeAll(async () => {
  app = await startApp({ sources: ['stripe'] }, cleanup);
  stripe = new SourceSide(sandboxUrlOf(app), 'stripe');
  await Promise.all(Object.values(CASES).map(subscribe));
  await sync();
}, 120_000);

test.each(Object.entries(CASES))('MRR: %s', async (_, { currency, mrr }) => {
  expect(await rowOf('subscriptions', currency)).toMatchObject({ mrr, arr: expect.closeTo(mrr * 12) });
});

test('items that have no fixed price are reported, with the reason', async () => {
  const { unpricedItems } = await app.agent.call('saas_performance');
  expect(unpricedItems.filter(({ currency }: Json) => currency === 'RON')).toMatchObject([
    { reason: 'metered', items: 1 },
    { reason: 'no_price', items: 1 },
  ]);
});

test("a discount that runs out, or a customer's that is removed, raises the MRR", async () => {
  await subscribe({
    currency: 'aed',
    items: [plain('1000')],
    coupons: [{ ...PERCENT, duration: 'repeating', end: seconds(3 * HOUR) }],
  });
  await subscribe({ currency: 'sar', items: [plain('1000')], customerCoupon: PERCENT });
  const mrrs = async () => [(await rowOf('subscriptions', 'aed')).mrr, (await rowOf('subscriptions', 'sar')).mrr];
  await sync();
  expect(await mrrs()).toEqual([9, 9]);
  app.clock.advanceWithoutTimers(HOUR);
  await stripe.put('customers', { id: 'cus_sar', discount: null });
  await sync();
  app.clock.advanceWithoutTimers(3 * HOUR);
  await sync();
  expect(await mrrs()).toEqual([10, 10]);
});

test('only money that moved counts, and a refund counts on its own day', async () => {
  const created = seconds(-5 * DAY);
  const charge = (id: string, amount: number, rest = {}) => ({ id, created, currency: 'huf', amount, ...rest });
  await stripe.put(
    'charges',
    charge('ch_paid', 100_000),
    charge('ch_held', 20_000, { captured: false }),
    charge('ch_released', 3000, { captured: false }),
    charge('ch_debit', 400, { status: 'pending' }),
    charge('ch_failed', 50, { status: 'failed' }),
  );
  await stripe.put(
    'refunds',
    { id: 're_paid', charge: 'ch_paid', amount: 25_000 },
    { id: 're_released', charge: 'ch_released', amount: 3000 },
  );
  await sync();
  const [then, today] = [demoDay(created * 1000), demoDay(app.clock.now())];
  expect(await rowOf('payments', 'huf', { from: then, to: then })).toMatchObject({
    collected: 1000,
    paymentCount: 1,
    refunded: 0,
  });
  expect(await rowOf('payments', 'huf', { from: then, to: today })).toMatchObject({
    refunded: 250,
    refundCount: 1,
    net: 750,
  });

  app.clock.advanceWithoutTimers(HOUR);
  await sync();
  await stripe.put('charges', { id: 'ch_held', captured: true }, { id: 'ch_debit', status: 'succeeded' });
  await stripe.put('refunds', { id: 're_paid', status: 'failed' });
  await sync();
  expect(await rowOf('payments', 'huf', { from: then, to: today })).toMatchObject({
    collected: 1204,
    paymentCount: 3,
    refunded: 0,
  });
});

test('a real refund counts even when it equals the part that was never captured', async () => {
  const created = seconds(-40 * DAY);
  const half = (id: string) => ({ id, created, currency: 'twd', amount: 10_000, amount_captured: 5000 });
  const card = (type: string) => ({ type: 'card', card: { type } });
  await stripe.put('charges', half('ch_half_1'), half('ch_half_2'), half('ch_half_3'));
  await stripe.put(
    'refunds',
    { id: 're_half_1', charge: 'ch_half_1', amount: 5000, created, destination_details: card('reversal') },
    { id: 're_half_2', charge: 'ch_half_2', amount: 5000, created, destination_details: card('refund') },
    { id: 're_half_3', charge: 'ch_half_3', amount: 5000 },
  );
  await sync();
  const period = { from: demoDay(created * 1000), to: demoDay(app.clock.now()) };
  expect(await rowOf('payments', 'twd', period)).toMatchObject({ collected: 150, refunded: 100, net: 50 });
});

test('a customer who is deleted goes, also when the event has expired, and no address is ever stored', async () => {
  const kept = async () =>
    JSON.stringify(
      await app.deps.db
        .selectFrom('sourceCustomers' as 'users')
        .selectAll()
        .execute(),
    );
  await stripe.put('customers', { id: 'cus_0003', name: 'buyer@example.org' });
  await stripe.remove('customers', 'cus_0001');
  await sync();
  expect(await kept()).toMatch(/cus_0002.*example\.com/);
  expect(await kept()).not.toMatch(/cus_0001|@/);

  await stripe.remove('customers', 'cus_0002');
  app.clock.advanceWithoutTimers(31 * DAY);
  await sync();
  expect(await kept()).not.toContain('cus_0002');
});

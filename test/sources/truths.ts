import { expect } from 'vitest';
import type { Agent } from '../support/agent.js';
import type { Json } from '../support/meta.js';
import { demoDay, isWithin, SourceSide, totalOf } from './side.js';

/** Each compares the tools' answers with figures worked out here, from the simulator's raw rows. */
type Check = (agent: Agent, sandboxUrl: string) => Promise<void>;

const near = (value: number) => expect.closeTo(value, 2);
const distinct = (rows: Json[], field: string) => [...new Set(rows.map((row) => row[field]))];

/** All pages of one provider's series. */
export async function seriesOf(agent: Agent, provider: string, input: object = {}) {
  const [sources, series]: [Json[], Json[]] = [[], []];
  for (let after: string | undefined | null; after !== null; ) {
    const page = await agent.call('metrics_daily', { ...input, after });
    sources.push(...page.sources.filter((one: Json) => one.provider === provider));
    series.push(...page.series.filter((one: Json) => one.provider === provider));
    after = page.nextCursor;
  }
  const [source] = sources;
  const days = Array.from({ length: (Date.parse(source.to) - Date.parse(source.from)) / 864e5 + 1 }, (_, index) =>
    new Date(Date.parse(source.from) + index * 864e5).toISOString().slice(0, 10),
  );
  const find = (metric: string, segment?: string): Json =>
    series.find((one) => one.metric === metric && one.segment === segment);
  /** What a series should hold, given its rows, their day and their measure. */
  const expected = (rows: Json[], dayOf: (row: Json) => string, measure: (rows: Json[]) => number, additive = true) => {
    const dated = rows.map((row) => ({ row, day: dayOf(row) }));
    const values = days.map((day) => measure(dated.filter((one) => one.day === day).map(({ row }) => row)));
    return { values: values.map(near), total: additive ? near(totalOf(values, (value) => value)) : null };
  };
  return { source, sources, series, find, expected };
}

const sumOf = (field: string) => (rows: Json[]) => totalOf(rows, (row) => row[field]);

/** Enough of Stripe's pricing for the seeded plans. */
function monthlyMinorUnits({ items, discounts, currency }: Json, prices: Json[], coupons: Json[]): number {
  const gross = totalOf(items, ({ price: id, quantity }: Json) => {
    const { recurring, tiers, ...price } = prices.find((one) => one.id === id);
    const unitAt = (unit: number) =>
      tiers?.find(({ up_to }: Json) => unit <= (up_to ?? unit)) ?? price.currency_options[currency] ?? price;
    const invoice = totalOf([...Array(quantity).keys()], (index) => Number(unitAt(index + 1).unit_amount_decimal));
    const months = { week: 12 / 52, month: 1, year: 12 }[recurring.interval as 'week'] * recurring.interval_count;
    return recurring.usage_type === 'metered' ? 0 : invoice / months;
  });
  const coupon = coupons.find(({ id }) => id === discounts[0]?.coupon);
  return gross * (1 - (coupon?.percent_off ?? 0) / 100) - (coupon?.amount_off ?? 0);
}

export const checkStripe: Check = async (agent, url) => {
  const side = new SourceSide(url, 'stripe');
  const [subscriptions = [], prices = [], coupons = [], charges = [], refunds = []] = await Promise.all(
    ['subscriptions', 'prices', 'coupons', 'charges', 'refunds'].map(side.rows),
  );
  const report = await agent.call('saas_performance');
  const period = report.sources.find(({ provider }: Json) => provider === 'stripe');
  expect(period.notes.join()).toContain('before fees and disputes');
  const moved = (rows: Json[]) =>
    rows.filter((row) => row.status === 'succeeded' && isWithin(period, demoDay(row.created * 1000)));
  for (const currency of ['usd', 'eur', 'jpy']) {
    const perUnit = currency === 'jpy' ? 1 : 100;
    const shown = (table: Json[]) =>
      table.filter((row) => row.provider === 'stripe' && row.currency === currency.toUpperCase());
    const own = subscriptions.filter((one) => one.currency === currency);
    const paying = own.filter(({ status }) => status === 'active' || status === 'past_due');
    const mrr = totalOf(paying, (one) => monthlyMinorUnits(one, prices, coupons)) / perUnit;
    expect(shown(report.subscriptions)).toMatchObject([
      {
        ...{ mrr: near(mrr), arr: near(mrr * 12), activeSubscriptions: paying.length },
        customers: distinct(paying, 'customer').length,
        trials: own.filter(({ status }) => status === 'trialing').length,
      },
    ]);
    expect(sumOf('subscriptions')(shown(report.cadences))).toBe(paying.length);
    const taken = moved(charges).filter((charge) => charge.currency === currency);
    const returned = moved(refunds).filter(
      (refund) => charges.find(({ id }) => id === refund.charge).currency === currency,
    );
    const [collected, refunded] = [sumOf('amount')(taken) / perUnit, sumOf('amount')(returned) / perUnit];
    expect(shown(report.payments)).toMatchObject([
      {
        collected: near(collected),
        refunded: near(refunded),
        net: near(collected - refunded),
        paymentCount: taken.length,
        gaps: [],
      },
    ]);
  }
};

export const checkRevenueCat: Check = async (agent, url) => {
  const rows = await new SourceSide(url, 'revenuecat').rows('days');
  const { find, expected, source } = await seriesOf(agent, 'revenuecat');
  expect(find('revenue')).toMatchObject(expected(rows, ({ id }) => id, sumOf('revenue')));
  expect(find('mrr')).toMatchObject(expected(rows, ({ id }) => id, sumOf('mrr'), false));
  const report = await agent.call('saas_performance', { to: source.to });
  const shown = (table: Json[]) => table.filter(({ provider }) => provider === 'revenuecat');
  const { mrr, actives, trials } = rows.find(({ id }) => id === source.to);
  expect(shown(report.subscriptions)).toMatchObject([
    { asOf: source.to, mrr, arr: near(mrr * 12), activeSubscriptions: actives, trials },
  ]);
  expect(shown(report.payments)).toMatchObject([{ currency: 'USD', revenue: find('revenue').total, gaps: [] }]);
};

export const checkPostHog: Check = async (agent, url) => {
  const rows = await new SourceSide(url, 'posthog').rows('events');
  const [whole, split] = [await seriesOf(agent, 'posthog'), await seriesOf(agent, 'posthog', { breakdown: 'event' })];
  const { productEvents } = await agent.call('saas_performance');
  const dayOf = ({ timestamp }: Json) => demoDay(timestamp);
  for (const event of [undefined, ...distinct(rows, 'event')]) {
    const { find, expected } = event ? split : whole;
    const own = rows.filter((row) => row.event === (event ?? row.event));
    const { values, total } = expected(own, dayOf, sumOf('count'));
    expect(find('events', event)).toMatchObject({ values, total });
    expect(productEvents.find((row: Json) => row.event === (event ?? '(all events)'))).toMatchObject({
      daily: values,
      total,
    });
    expect(find('active_users', event)).toMatchObject(
      expected(own, dayOf, (some) => distinct(some, 'person_id').length, false),
    );
  }
};

export const checkKlaviyo: Check = async (agent, url) => {
  const rows = await new SourceSide(url, 'klaviyo').rows('events');
  const { find, expected } = await seriesOf(agent, 'klaviyo');
  const of = (id: string, field: string, holds = (_: Json) => true) =>
    expected(
      rows.filter((row) => row.metric_id === id && holds(row)),
      ({ datetime }) => demoDay(datetime),
      sumOf(field),
      field !== 'unique',
    );
  expect(find('emails_received')).toMatchObject(of('Rcv3Em', 'count'));
  expect(find('emails_opened')).toMatchObject(of('Opn4Em', 'count'));
  expect(find('email_openers')).toMatchObject(of('Opn4Em', 'unique'));
  expect(find('emails_clicked')).toMatchObject(of('Clk5Em', 'count'));
  expect(find('attributed_orders')).toMatchObject(of('Plc8Or', 'count', (row) => row.$attributed_channel));
  expect(find('attributed_revenue')).toMatchObject(
    of('Plc8Or', 'sum_value', (row) => row.$attributed_channel && row.$value_currency === 'USD'),
  );
};

export const checkGa4: Check = async (agent, url) => {
  const side = new SourceSide(url, 'ga4');
  const [traffic, items] = [await side.rows('traffic'), await side.rows('items')];
  const dayOf = ({ date }: Json) => date;
  const { find, expected, source } = await seriesOf(agent, 'ga4');
  expect(find('sessions')).toMatchObject(expected(traffic, dayOf, sumOf('sessions')));
  expect(find('visitors')).toMatchObject(expected(traffic, dayOf, sumOf('totalUsers'), false));
  expect(find('purchase_revenue')).toMatchObject({
    currency: 'USD',
    ...expected(traffic, dayOf, sumOf('purchaseRevenue')),
  });
  const within = traffic.filter(({ date }) => isWithin(source, date));
  expect(find('conversion_rate').total).toBeCloseTo(
    (100 * sumOf('transactions')(within)) / sumOf('sessions')(within),
    1,
  );
  for (const [breakdown, rows, field, metric, measure] of [
    ['country', traffic, 'countryId', 'sessions', 'sessions'],
    ['traffic_source', traffic, 'sessionSourceMedium', 'purchases', 'transactions'],
    ['product', items, 'itemName', 'item_revenue', 'itemRevenue'],
  ] as const) {
    const split = await seriesOf(agent, 'ga4', { breakdown, metrics: [metric] });
    expect(split.series.map(({ segment }) => segment).sort()).toEqual(distinct(rows, field).sort());
    for (const series of split.series)
      expect(series).toMatchObject(
        expected(
          rows.filter((row) => row[field] === series.segment),
          dayOf,
          sumOf(measure),
        ),
      );
  }
};

import { analyticsdata } from '@googleapis/analyticsdata';
import Stripe from 'stripe';
import { expect, test } from 'vitest';
import { DAY } from '../../src/domain/time.js';
import { startSandbox } from '../../src/sandbox/server.js';
import { SourceSide, totalOf } from '../sources/side.js';
import { testCleanup } from '../support/app.js';
import type { Json } from '../support/meta.js';
import { scratchDirectory } from '../support/servers.js';

/** The makers' own clients, so that the simulators are not only true to our adapters. */
async function open(directory?: string, start = '2027-03-20T12:00:00Z') {
  const time = { now: new Date(start) };
  const { url, close } = await startSandbox({
    metaAccounts: 1,
    googleAccounts: 0,
    directory,
    clock: { now: () => time.now },
  });
  testCleanup().add(close);
  const httpClient = Stripe.createFetchHttpClient((given, init) =>
    fetch(String(given).replace(/^https:\/\/[^/]+/, `${url}/stripe`), init),
  );
  const send = async (path: string, headers: Record<string, string>, body?: object): Promise<Json> => {
    const reply = await fetch(`${url}/${path}`, { method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body) });
    return { status: reply.status, ...((await reply.json()) as object) };
  };
  const stripeWith = (key: string) => new Stripe(key, { httpClient, maxNetworkRetries: 0, telemetry: false });
  return { url, close, time, send, stripeWith, stripe: stripeWith('sandbox'), side: new SourceSide(url, 'stripe') };
}

const BEARER = { authorization: 'Bearer sandbox' };

test("Stripe's client pages through lists, expands fields and gets its own errors", async () => {
  const { stripe, stripeWith, side } = await open();
  const all = await stripe.subscriptions.list({ status: 'all', limit: 50 }).autoPagingToArray({ limit: 1000 });
  expect(all.map(({ id }) => id)).toEqual((await side.rows('subscriptions')).map(({ id }) => id).reverse());
  expect((await stripe.subscriptions.list({ limit: 100 })).data.map(({ status }) => status)).not.toContain('canceled');

  expect((await stripe.subscriptions.retrieve('sub_0002')).discounts).toEqual([expect.any(String)]);
  const { discounts } = await stripe.subscriptions.retrieve('sub_0002', { expand: ['discounts.source.coupon'] });
  expect(discounts).toMatchObject([{ source: { coupon: { percent_off: 25, duration: 'forever' } } }]);
  expect((await stripe.prices.retrieve('price_club')).tiers).toBeUndefined();
  const { tiers } = await stripe.prices.retrieve('price_club', { expand: ['tiers'] });
  expect(tiers?.[0]?.unit_amount_decimal?.eq(Stripe.Decimal.from('1000'))).toBe(true);

  const tooDeep = stripe.subscriptions.list({ expand: ['data.items.data.price.tiers'] });
  await expect(tooDeep).rejects.toMatchObject({
    type: 'StripeInvalidRequestError',
    code: 'property_expansion_max_depth',
  });
  await expect(stripe.charges.retrieve('ch_none')).rejects.toMatchObject({ statusCode: 404, code: 'resource_missing' });
  await side.configure({ expiredKeys: ['sandbox-old'] });
  await expect(stripeWith('sandbox-old').charges.list()).rejects.toBeInstanceOf(
    Stripe.errors.StripeAuthenticationError,
  );
});

test("a tester's change to Stripe leaves an event for 30 days, and outlives a restart on a later day", async () => {
  const directory = await scratchDirectory(testCleanup());
  const first = await open(directory);
  await first.side.put('refunds', { id: 're_late', charge: 'ch_0000_0', amount: 300 });
  const { created } = await first.stripe.charges.retrieve('ch_0000_0');
  await first.close();

  const { stripe, time } = await open(directory, '2027-03-25T12:00:00Z');
  expect(await stripe.charges.retrieve('ch_0000_0')).toMatchObject({ created });
  expect((await stripe.events.list({ types: ['refund.created'] })).data).toMatchObject([
    { data: { object: { id: 're_late', amount: 300 } } },
  ]);
  time.now = new Date(time.now.getTime() + 26 * DAY);
  expect((await stripe.events.list()).data).toEqual([]);
});

test("Google's client reads GA4 reports in pages, and an empty one has no rows at all", async () => {
  const { url } = await open();
  const { properties } = analyticsdata({ version: 'v1beta', headers: BEARER, retry: false });
  const run = async (requestBody: object) => {
    const asked = {
      dateRanges: [{ startDate: '7daysAgo', endDate: 'yesterday' }],
      metrics: [{ name: 'sessions' }],
      ...requestBody,
    };
    const endpoint = `${url}/ga4/v1beta/{+property}:runReport`;
    return (await properties.runReport({ property: 'properties/400000001', requestBody: asked }, { url: endpoint }))
      .data;
  };
  const rows = (await new SourceSide(url, 'ga4').rows('traffic')).filter(({ date }) => date === '2027-03-19');
  expect(await run({ dimensions: [{ name: 'date' }], offset: '6', limit: '5' })).toMatchObject({
    rowCount: 7,
    rows: [
      {
        dimensionValues: [{ value: '20270319' }],
        metricValues: [{ value: String(totalOf(rows, (row) => row.sessions)) }],
      },
    ],
    metadata: { currencyCode: 'USD', timeZone: 'America/Los_Angeles' },
  });
  const empty = await run({ dateRanges: [{ startDate: '2020-01-01', endDate: '2020-01-02' }] });
  expect([empty.rows, empty.rowCount]).toEqual([undefined, undefined]);
  await expect(
    run({ dimensions: [{ name: 'itemName' }], metrics: [{ name: 'purchaseRevenue' }] }),
  ).rejects.toMatchObject({ status: 400 });
});

test('PostHog gives 100 rows unless asked for more, refuses OFFSET, and caches unless told not to', async () => {
  const { url, send } = await open();
  const ask = (query: string, refresh?: string) =>
    send('posthog/api/projects/1/query/', BEARER, { query: { kind: 'HogQLQuery', query }, refresh });
  const daily = 'SELECT toDate(timestamp) AS day, event, count() FROM events GROUP BY day, event';
  expect(await ask(daily)).toMatchObject({ hasMore: true, results: { length: 100 } });
  expect(await ask(`${daily} LIMIT 10 OFFSET 10`)).toMatchObject({ status: 400, type: 'validation_error' });

  const count = "SELECT count() FROM events WHERE event = 'exported'";
  await ask(count);
  await new SourceSide(url, 'posthog').put('events', {
    id: 'new',
    event: 'exported',
    timestamp: '2027-03-19T00:00:00Z',
    person_id: 'a',
  });
  expect([(await ask(count)).results, (await ask(count, 'force_blocking')).results]).toEqual([[[0]], [[1]]]);
});

test("Klaviyo needs its revision and a bounded range, and dates a day by its zone's midnight", async () => {
  const { send } = await open();
  const headers = { authorization: 'Klaviyo-API-Key sandbox', revision: '2026-07-15' };
  const filter = ['greater-or-equal(datetime,2027-03-14T08:00:00)', 'less-than(datetime,2027-03-16T07:00:00)'];
  const aggregate = (attributes: object) =>
    send('klaviyo/api/metric-aggregates', headers, {
      data: {
        type: 'metric-aggregate',
        attributes: { metric_id: 'Rcv3Em', measurements: ['count'], filter, ...attributes },
      },
    });
  expect((await aggregate({ timezone: 'America/Los_Angeles' })).data.attributes).toEqual({
    dates: ['2027-03-14T08:00:00+00:00', '2027-03-15T07:00:00+00:00'],
    data: [{ dimensions: [], measurements: { count: [expect.any(Number), expect.any(Number)] } }],
  });
  for (const wrong of [{ timezone: 'Europe/Kyiv' }, { filter: filter.slice(1) }])
    expect(await aggregate(wrong)).toMatchObject({ status: 400, errors: [{ code: 'invalid' }] });
  expect((await send('klaviyo/api/metrics', { authorization: headers.authorization })).status).toBe(400);
  expect((await send('klaviyo/api/metrics', { ...headers, ...BEARER })).status).toBe(401);
});

test("RevenueCat's overview agrees with its charts, whose last day is incomplete", async () => {
  const { send } = await open();
  const { metrics } = await send('revenuecat/v2/projects/proj_sandbox/metrics/overview', BEARER);
  const { values } = await send(
    'revenuecat/v2/projects/proj_sandbox/charts/revenue?start_date=2027-02-21&end_date=2027-03-20',
    BEARER,
  );
  const revenue: Json[] = values.filter(({ measure }: Json) => measure === 0);
  expect(metrics.find(({ id }: Json) => id === 'revenue')).toMatchObject({
    period: 'P28D',
    value: expect.closeTo(totalOf(revenue, (one) => one.value)),
  });
  expect(revenue.filter(({ incomplete }) => incomplete)).toMatchObject([{ cohort: Date.parse('2027-03-20') / 1000 }]);
  expect(await send('revenuecat/v2/projects/other/charts/mrr', BEARER)).toMatchObject({
    status: 403,
    type: 'authorization_error',
  });
});

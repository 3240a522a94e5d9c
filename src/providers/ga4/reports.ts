import { z } from 'zod';
import { daysOf } from '../../domain/days.js';
import { counted, type Dimension, type Measure, metricDays, priced } from '../../domain/sources/series.js';
import type { Report } from '../daily-stream.js';
import type { Access } from '../platform.js';
import { readWhole } from '../source-replies.js';
import { call, type Session } from './api.js';

const ROWS_A_REQUEST = 25_000;

const row = z.object({
  dimensionValues: z.array(z.object({ value: z.string().default('') })),
  metricValues: z.array(z.object({ value: z.coerce.number() })),
});
const report = z.object({
  // All that an empty report is sure to hold.
  metricHeaders: z.array(z.unknown()),
  rows: z.array(row).default([]),
  rowCount: z.number().default(0),
  metadata: z
    .object({
      subjectToThresholding: z.boolean().optional(),
      dataLossFromOtherRow: z.boolean().optional(),
      samplingMetadatas: z.array(z.unknown()).optional(),
    })
    .default({}),
});

type Metrics = Record<string, (currency: string) => Measure>;

const TRAFFIC: Metrics = {
  sessions: () => counted('sessions', 'store'),
  totalUsers: () => counted('visitors', 'store', false),
  keyEvents: () => counted('key_events', 'store'),
  transactions: () => counted('purchases', 'store'),
  purchaseRevenue: (currency) => priced('purchase_revenue', 'store', currency),
};
/** A product cannot be crossed with the metrics of a whole purchase. */
const ITEMS: Metrics = {
  itemsViewed: () => counted('items_viewed', 'store'),
  itemsPurchased: () => counted('items_purchased', 'store'),
  itemRevenue: (currency) => priced('item_revenue', 'store', currency),
};

/** Totals are asked for apart: GA4 estimates sessions and users, so its breakdowns do not add up to them. */
const REPORTS: [Dimension, string | null, Metrics][] = [
  ['total', null, TRAFFIC],
  ['traffic_source', 'sessionSourceMedium', TRAFFIC],
  ['country', 'countryId', TRAFFIC],
  ['product', 'itemName', ITEMS],
];

function caveatsOf({
  subjectToThresholding,
  dataLossFromOtherRow,
  samplingMetadatas,
}: z.infer<typeof report>['metadata']) {
  return [
    subjectToThresholding && 'Google may have withheld rows with few users.',
    dataLossFromOtherRow && 'Google merged rare values into (other).',
    samplingMetadatas?.length && 'Google estimated these figures from a sample.',
  ].filter((caveat) => typeof caveat === 'string');
}

export const reportsOf = (sessionOf: (access: Access) => Session): Report[] =>
  REPORTS.map(([dimension, split, metrics]) => async ({ access, profile }, period) => {
    const currencyCode = profile.currency ?? 'USD';
    const dimensions = split ? ['date', split] : ['date'];
    const asked = {
      dateRanges: [{ startDate: period.from, endDate: period.to }],
      dimensions: dimensions.map((name) => ({ name })),
      metrics: Object.keys(metrics).map((name) => ({ name })),
      // Without an order, rows can move between pages.
      orderBys: dimensions.map((dimensionName) => ({ dimension: { dimensionName } })),
      currencyCode,
      limit: String(ROWS_A_REQUEST),
    };
    const caveats = new Set<string>();
    const rows = await readWhole<z.infer<typeof row>>('Google Analytics', async ({ length }) => {
      const page = await call(sessionOf(access), `properties/${profile.externalId}:runReport`, report, {
        ...asked,
        offset: String(length),
      });
      for (const caveat of caveatsOf(page.metadata)) caveats.add(caveat);
      return { items: page.rows, more: length + page.rows.length < page.rowCount };
    });
    return Object.values(metrics).flatMap((measureIn, index) => {
      const points = rows.map(({ dimensionValues: [date, segment], metricValues }) => ({
        day: date?.value.replace(/^(\d{4})(\d\d)/, '$1-$2-') ?? '',
        segment: segment?.value,
        value: metricValues[index]?.value ?? 0,
      }));
      return metricDays(measureIn(currencyCode), dimension, daysOf(period), points, [...caveats].join(' ') || null);
    });
  });

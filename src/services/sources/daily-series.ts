import { present, unique } from '../../domain/collections.js';
import type { Day, Period } from '../../domain/days.js';
import { daysOf } from '../../domain/days.js';
import { toMajor } from '../../domain/money.js';
import type { StoreFigures } from '../../domain/sources/commerce.js';
import { rankSegments, type Series, toSeries, withRatios } from '../../domain/sources/daily.js';
import {
  counted,
  type Dimension,
  type Measure,
  metricDays,
  OTHERS,
  type Point,
  priced,
  WHOLE,
} from '../../domain/sources/series.js';
import { coverageOf, hasStream, partialNote, type SyncedSource } from '../../domain/sources/source.js';
import type { Db } from '../../store/database.js';
import { sumCashByDay } from '../../store/sources/billing.js';
import { listMetricDays } from '../../store/sources/series.js';
import { sumStoreDays } from '../../store/sources/store-days.js';

export interface SeriesQuery {
  dimension: Dimension;
  /** How many segments get series of their own. */
  top: number;
  /** The first of these that a source has decides which segments are the largest. */
  rankBy: string[];
}

export const TOTALS: SeriesQuery = { dimension: 'total', top: 1, rankBy: [] };

export interface Reading {
  series: Series[];
  /** Largest first. */
  segments: string[];
  notes: string[];
  partialDays: Day[];
}

const NOTHING: Reading = { series: [], segments: [], notes: [], partialDays: [] };

const shortened = (ranked: string[], top: number) =>
  ranked.length > top
    ? [`The ${top} largest of ${ranked.length} are shown, and the rest together as ${OTHERS}. Raise top for more.`]
    : [];

/** What the source itself summed by day. */
export async function readMeasured(
  db: Db,
  source: SyncedSource,
  period: Period,
  { dimension, top, rankBy }: SeriesQuery,
): Promise<Reading> {
  // As in `coverageOf`.
  const isFailing = source.syncError || source.streams.some(({ error }) => error);
  const stored = await listMetricDays(db, source.connectionId, dimension, period);
  const rows = isFailing ? stored.filter(({ partial }) => !partial) : stored;
  const ranked =
    dimension === 'total' ? [WHOLE] : rankSegments(rows, [...rankBy, 'sessions', 'item_revenue', 'events']);
  return {
    series: withRatios(toSeries(rows, ranked.slice(0, top))),
    segments: ranked,
    notes: [...unique(rows.flatMap(({ caveat }) => caveat ?? [])), ...shortened(ranked, top)],
    partialDays: rows.flatMap(({ day, partial }) => (partial ? day : [])),
  };
}

interface StoreMetric extends Pick<Measure, 'metric' | 'unit'> {
  read(figures: StoreFigures): number;
}

const SALES: StoreMetric[] = [
  { metric: 'gross_sales', unit: 'money', read: ({ gross }) => toMajor(gross) },
  { metric: 'refunds', unit: 'money', read: ({ refunded }) => toMajor(refunded) },
  { metric: 'net_sales', unit: 'money', read: ({ gross, refunded }) => toMajor(BigInt(gross) - BigInt(refunded)) },
  { metric: 'orders', unit: 'count', read: ({ orders }) => orders },
  { metric: 'units_sold', unit: 'count', read: ({ units }) => units },
];
/** A refund belongs to no product, and an order to several. */
const PRODUCT_SALES: StoreMetric[] = [
  { metric: 'product_sales', unit: 'money', read: ({ gross }) => toMajor(gross) },
  { metric: 'units_sold', unit: 'count', read: ({ units }) => units },
];

/** A store's orders, summed by day. */
export async function readSales(
  db: Db,
  source: SyncedSource,
  period: Period,
  { dimension, top, rankBy }: SeriesQuery,
): Promise<Reading> {
  const { covered, partialDay } = coverageOf(source, 'orders', period);
  if (!covered || dimension === 'traffic_source' || dimension === 'event') return NOTHING;
  const metrics = dimension === 'product' ? PRODUCT_SALES : SALES;
  const asked = rankBy.flatMap((name) => metrics.filter(({ metric }) => metric === name));
  const sizeOf = present(asked[0] ?? metrics[0], 'metric').read;
  const sum = <By extends 'day' | 'segment'>(by: By[], segments?: string[]) =>
    sumStoreDays(db, source.connectionId, covered, { dimension, by, segments });
  const sizes = dimension === 'total' ? null : (await sum(['segment'])).sort((a, b) => sizeOf(b) - sizeOf(a));
  const ranked = sizes ? unique(sizes.map(({ segment }) => segment)) : [WHOLE];
  const shown = ranked.slice(0, top);
  const hasOthers = ranked.length > top;
  const [own, whole] = await Promise.all([sum(['day', 'segment'], shown), hasOthers ? sum(['day']) : []]);
  const days = daysOf(covered);

  const currencies = unique([...(sizes ?? own), source].flatMap(({ currency }) => currency ?? []));
  const rows = currencies.flatMap((currency) =>
    metrics.flatMap(({ metric, unit, read }) => {
      const pointsOf = (all: (StoreFigures & Omit<Point, 'value'>)[]) =>
        all
          .filter((row) => row.currency === currency)
          .map((row) => ({ day: row.day, segment: row.segment, value: read(row) }));
      const points = pointsOf(own);
      // Points that coincide add up, so the rest is the whole less those shown.
      const others = [...pointsOf(whole), ...points.map((point) => ({ ...point, value: -point.value }))].map(
        (point) => ({ ...point, segment: OTHERS }),
      );
      return metricDays(
        { metric, side: 'store', unit, currency, additive: true },
        dimension,
        days,
        hasOthers ? [...points, ...others] : points,
      );
    }),
  );
  const lineNote = "product_sales is what was kept of each day's orders, after discounts and without tax or shipping.";
  return {
    series: withRatios(toSeries(rows, shown)),
    segments: ranked,
    notes: [...(dimension === 'product' ? [lineNote] : []), ...shortened(ranked, top)],
    partialDays: partialDay ? [partialDay] : [],
  };
}

const CASH = [
  ['payments', 'payment', 'payments_collected', 'payment_count'],
  ['refunds', 'refund', 'payments_refunded', 'refund_count'],
] as const;

/** A billing system's payments and refunds, each on its own day. */
export async function readCash(db: Db, source: SyncedSource, period: Period): Promise<Reading> {
  if (!hasStream(source, 'payments')) return NOTHING;
  const sums = await sumCashByDay(db, source.connectionId, period);
  const currencies = unique([
    ...(source.currency ? [source.currency] : []),
    ...sums.map(({ currency }) => currency).sort(),
  ]);
  const rows = CASH.flatMap(([stream, kind, amountName, countName]) => {
    const { covered } = coverageOf(source, stream, period);
    const days = covered ? daysOf(covered) : [];
    return currencies.flatMap((currency) => {
      const own = sums.filter((row) => row.kind === kind && row.currency === currency);
      return [
        ...metricDays(
          priced(amountName, 'analytics', currency),
          'total',
          days,
          own.map(({ day, amount }) => ({ day, value: toMajor(amount) })),
        ),
        ...metricDays(
          { ...counted(countName, 'analytics'), currency },
          'total',
          days,
          own.map(({ day, count }) => ({ day, value: count })),
        ),
      ];
    });
  });
  const partialDays = CASH.flatMap(([stream]) => coverageOf(source, stream, period).partialDay ?? []);
  return { series: toSeries(rows), segments: [WHOLE], notes: [], partialDays };
}

/** What every answer says of a source. */
export function describeSource(
  source: SyncedSource,
  period: Period,
  readings: Pick<Reading, 'notes' | 'partialDays'>[],
) {
  const { connectionId, provider, name, timeZone, streams } = source;
  const synced = streams.flatMap(({ syncedAt }) => syncedAt?.toISOString() ?? []).sort();
  const partialDays = unique(readings.flatMap((reading) => reading.partialDays)).sort();
  const notes = unique([
    ...streams.flatMap(({ stream }) => coverageOf(source, stream, period).notes),
    ...readings.flatMap((reading) => reading.notes),
    ...partialDays.map(partialNote),
  ]);
  return { connectionId, provider, name, timeZone, ...period, syncedAt: synced[0] ?? null, notes };
}

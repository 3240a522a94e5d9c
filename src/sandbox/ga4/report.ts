import { z } from 'zod';
import { groupBy } from '../../domain/collections.js';
import { addDays, dayIn } from '../../domain/days.js';
import { toCents } from '../sources/demo.js';
import { type Exchange, Rejection } from '../sources/simulator.js';
import { SHAPES } from './seed.js';

const named = z.strictObject({ name: z.string() });
const date = z.union([z.iso.date(), z.string().regex(/^(today|yesterday|\d+daysAgo)$/)]);
const int64 = z.coerce.number().int().min(0);

const reportRequest = z.strictObject({
  dateRanges: z.tuple([z.strictObject({ startDate: date, endDate: date })], 'One date range is simulated'),
  dimensions: z.array(named).max(9).default([]),
  metrics: z.array(named).min(1).max(10),
  orderBys: z
    .array(z.strictObject({ dimension: z.strictObject({ dimensionName: z.string() }), desc: z.boolean().optional() }))
    .default([]),
  currencyCode: z.string().optional(),
  limit: int64.default(10_000),
  offset: int64.default(0),
});

const TABLES = ['traffic', 'items'] as const;
const invalid = (message: string) => new Rejection(400, 'INVALID_ARGUMENT', message);
const holds = (table: (typeof TABLES)[number], field: string) =>
  field !== 'id' && Object.hasOwn(SHAPES[table].shape, field);

export function runReport(exchange: Exchange<typeof SHAPES>, property: z.infer<typeof SHAPES.properties>) {
  const { dateRanges, dimensions, metrics, orderBys, currencyCode, limit, offset } = exchange.read(reportRequest);
  const { timeZone, subjectToThresholding } = property;
  const fields = [...dimensions, ...metrics].map(({ name }) => name);
  const unknown = fields.find((field) => !TABLES.some((table) => holds(table, field)));
  if (unknown) throw invalid(`Field ${unknown} is not a valid dimension or metric.`);
  const table = TABLES.find((one) => fields.every((field) => holds(one, field)));
  if (!table) throw invalid('The requested dimensions and metrics are incompatible.');
  if (currencyCode && currencyCode !== property.currencyCode) throw invalid('Converting currencies is not simulated.');

  const daysAgo = (given: string) => ({ today: 0, yesterday: 1 })[given] ?? Number.parseInt(given, 10);
  const dayOf = (given: string) =>
    given.includes('-') ? given : addDays(dayIn(timeZone, exchange.now), -daysAgo(given));
  const [from, to] = [dayOf(dateRanges[0].startDate), dayOf(dateRanges[0].endDate)];
  if (from > to) throw invalid('start_date must be less than or equal to end_date.');
  const facts = exchange.records
    .all(table)
    .filter(({ date }) => date >= from && date <= to)
    .map((row): Record<string, unknown> => ({ ...row, date: row.date.replaceAll('-', '') }));
  const all = [...groupBy(facts, (row) => JSON.stringify(dimensions.map(({ name }) => row[name]))).values()]
    .map((group) => ({
      first: group[0] ?? {},
      sums: metrics.map(({ name }) => toCents(group.reduce((total, row) => total + Number(row[name]), 0))),
    }))
    .filter(({ sums }) => sums.some((sum) => sum !== 0));
  for (const { dimension, desc } of orderBys.toReversed()) {
    const keyOf = ({ first }: (typeof all)[number]) => String(first[dimension.dimensionName]);
    all.sort((a, b) => keyOf(a).localeCompare(keyOf(b)) * (desc ? -1 : 1));
  }
  const rows = all
    .slice(offset, offset + exchange.pageSize(Math.min(limit || 10_000, 250_000)))
    .map(({ first, sums }) => ({
      dimensionValues:
        dimensions.length > 0 ? dimensions.map(({ name }) => ({ value: String(first[name]) })) : undefined,
      metricValues: sums.map((sum) => ({ value: String(sum) })),
    }));
  // Protocol buffers leave out whatever is empty, zero or false.
  return {
    kind: 'analyticsData#runReport',
    dimensionHeaders: dimensions.length > 0 ? dimensions : undefined,
    metricHeaders: metrics.map(({ name }) => ({
      name,
      type: name.endsWith('Revenue') ? 'TYPE_CURRENCY' : 'TYPE_INTEGER',
    })),
    rows: rows.length > 0 ? rows : undefined,
    rowCount: all.length || undefined,
    metadata: {
      currencyCode: property.currencyCode,
      timeZone,
      subjectToThresholding: subjectToThresholding || undefined,
    },
  };
}

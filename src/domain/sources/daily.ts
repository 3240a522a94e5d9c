import { groupBy } from '../collections.js';
import type { Day, Period } from '../days.js';
import { daysOf } from '../days.js';
import { toMajor } from '../money.js';
import { roundCount } from '../reporting/figures.js';
import { type Measure, type MetricDay, OTHERS, WHOLE } from './series.js';

export interface Series extends Measure {
  segment: string;
  /** Only the days that were measured. A ratio with nothing to divide by is NaN. */
  days: Map<Day, number>;
  /** Over those days. Null where days cannot be added. */
  total: number | null;
  /** Stands in for the total of people and balances. */
  dailyAverage?: number;
}

/** In millionths, so that a float's error does not build up. */
const added = (values: Iterable<number>): number =>
  toMajor([...values].reduce((total, value) => total + BigInt(Math.round(value * 1e6)), 0n));

export const seriesOf = (measure: Measure, segment: string, days: Map<Day, number>): Series => ({
  metric: measure.metric,
  side: measure.side,
  unit: measure.unit,
  currency: measure.currency,
  additive: measure.additive,
  segment,
  days,
  total: measure.additive && days.size > 0 ? added(days.values()) : null,
  dailyAverage: measure.additive || days.size === 0 ? undefined : roundCount(added(days.values()) / days.size),
});

/** The segments of `rows`, largest first in the first of `metrics` that they have. */
export function rankSegments(rows: MetricDay[], metrics: string[]): string[] {
  const lead = metrics.find((metric) => rows.some((row) => row.metric === metric));
  const sizes = new Map<string, number>();
  for (const { metric, segments } of rows)
    for (const name in segments)
      if (metric === lead) sizes.set(name, (sizes.get(name) ?? 0) + (segments[name] ?? 0));
      else if (!sizes.has(name)) sizes.set(name, 0);
  sizes.delete(OTHERS);
  return [...sizes].sort(([nameA, a], [nameB, b]) => b - a || nameA.localeCompare(nameB)).map(([name]) => name);
}

/** A series for each metric and each of `segments`, and one for all other segments together where they can be added. */
export function toSeries(rows: MetricDay[], segments = [WHOLE]): Series[] {
  const shown = new Set(segments);
  const othersOf = (row: MetricDay) => {
    let total = 0;
    for (const name in row.segments) if (!shown.has(name)) total += row.segments[name] ?? 0;
    return Math.round(total * 1e6) / 1e6;
  };
  const hasOthers = rows.some((row) => othersOf(row) !== 0);
  return [...groupBy(rows, ({ metric, currency }) => `${metric} ${currency}`).values()].flatMap((days) => {
    const measure = days[0] as MetricDay;
    const seriesBy = (segment: string, read: (row: MetricDay) => number) =>
      seriesOf(measure, segment, new Map(days.map((row) => [row.day, read(row)])));
    const own = segments.map((name) =>
      seriesBy(name, (row) => (Object.hasOwn(row.segments, name) ? (row.segments[name] ?? 0) : 0)),
    );
    return hasOthers && measure.additive ? [...own, seriesBy(OTHERS, othersOf)] : own;
  });
}

/** Its total is the ratio of the totals, over the days that both have. A day with nothing to divide by has no value. */
export function ratioOf(measure: Pick<Measure, 'metric' | 'unit'>, of: Series, per: Series): Series {
  const scale = measure.unit === 'percent' ? 100 : 1;
  const divided = (a = 0, b = 0) => (b > 0 ? roundCount((scale * a) / b) : Number.NaN);
  const shared = [...of.days.keys()].filter((day) => per.days.has(day));
  const sumOf = ({ days }: Series) => added(shared.map((day) => days.get(day) ?? 0));
  const total = divided(sumOf(of), sumOf(per));
  return {
    ...of,
    ...measure,
    additive: false,
    days: new Map(shared.map((day) => [day, divided(of.days.get(day), per.days.get(day))])),
    total: Number.isNaN(total) ? null : total,
  };
}

const RATIOS = [
  { metric: 'conversion_rate', unit: 'percent', of: ['converted_sessions', 'purchases'], per: 'sessions' },
  { metric: 'average_order_value', unit: 'money', of: ['gross_sales'], per: 'orders' },
] as const;

export const withRatios = (series: Series[]): Series[] => [
  ...series,
  ...RATIOS.flatMap(({ of, per, ...measure }) =>
    series
      .filter(({ metric }) => of.some((name) => name === metric))
      .flatMap((one) => {
        const below = series.find(
          (other) => other.metric === per && other.segment === one.segment && other.currency === one.currency,
        );
        return below ? ratioOf(measure, one, below) : [];
      }),
  ),
];

export function gapsOf({ days }: Pick<Series, 'days'>, period: Period): Period[] {
  const gaps: Period[] = [];
  let open: Period | undefined;
  for (const day of daysOf(period)) {
    if (days.has(day)) open = undefined;
    else if (open) open.to = day;
    else {
      open = { from: day, to: day };
      gaps.push(open);
    }
  }
  return gaps;
}

/** One for each day of the period, and null for a day without one. */
export const valuesOf = ({ days }: Series, period: Period): (number | null)[] =>
  daysOf(period).map((day) => {
    const value = days.get(day);
    return value === undefined || Number.isNaN(value) ? null : value;
  });

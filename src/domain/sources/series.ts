import type { Day } from '../days.js';
import { storable } from './storable.js';

export const BREAKDOWNS = ['product', 'traffic_source', 'country', 'event'] as const;
export type Breakdown = (typeof BREAKDOWNS)[number];
export type Dimension = Breakdown | 'total';

/** The one segment of a series that is not broken down. */
export const WHOLE = '';

/** Stands for the smallest segments together. */
export const OTHERS = '(other)';

const MOST_SEGMENTS = 250;

export interface Measure {
  metric: string;
  side: 'store' | 'marketing' | 'analytics';
  /** Money is in major units. */
  unit: 'count' | 'money' | 'percent' | 'ratio';
  currency: string | null;
  /** False for people counted once a day and for balances, whose days cannot be added. */
  additive: boolean;
}

/** One day of one series, as its source measured it. A segment that is absent is zero. */
export interface MetricDay extends Measure {
  dimension: Dimension;
  day: Day;
  segments: Record<string, number>;
  /** Why the source itself says that the figure may be off. */
  caveat: string | null;
}

export interface Point {
  day: Day;
  segment?: string;
  value: number;
}

export const counted = (metric: string, side: Measure['side'], additive = true): Measure => ({
  metric,
  side,
  unit: 'count',
  currency: null,
  additive,
});

export const priced = (metric: string, side: Measure['side'], currency: string, additive = true): Measure => ({
  metric,
  side,
  unit: 'money',
  currency,
  additive,
});

function largest(segments: Map<string, number>, additive: boolean): Record<string, number> {
  if (segments.size <= MOST_SEGMENTS) return Object.fromEntries(segments);
  const sorted = [...segments].sort(([, a], [, b]) => b - a);
  const kept = new Map(sorted.slice(0, MOST_SEGMENTS));
  if (additive) for (const [, value] of sorted.slice(MOST_SEGMENTS)) kept.set(OTHERS, (kept.get(OTHERS) ?? 0) + value);
  return Object.fromEntries(kept);
}

/** A row for each of `days`, since sources leave out the days on which nothing happened. Points that coincide add up. */
export function metricDays(
  measure: Measure,
  dimension: Dimension,
  days: readonly Day[],
  points: Point[],
  caveat: string | null = null,
): MetricDay[] {
  const byDay = new Map(days.map((day) => [day, new Map<string, number>()]));
  for (const { day, segment = WHOLE, value } of points) {
    const name = dimension === 'total' ? WHOLE : storable(segment) || '(not set)';
    const segments = byDay.get(day);
    if (value !== 0) segments?.set(name, (segments.get(name) ?? 0) + value);
  }
  return [...byDay].map(([day, all]) => ({
    ...measure,
    dimension,
    day,
    segments: largest(all, measure.additive),
    caveat,
  }));
}

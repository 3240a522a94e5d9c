import { groupBy, sumOf } from '../collections.js';
import { type Day, dayIn, daysOf, type Period } from '../days.js';
import { HOUR } from '../time.js';

export const STALE_AFTER_HOURS = 48;

/** An event's counts for a day raise an alert when they differ by more than this share, and by at least this many. */
const ALERT_GAP = { share: 0.1, events: 5 };

export interface HourlyCount {
  hour: Date;
  eventName: string;
  count: number;
}

export interface EventComparison {
  eventName: string;
  accepted: number;
  reported: number;
}

export interface ReconciliationReport {
  day: Day;
  events: EventComparison[];
  reconciledAt: Date;
}

/** A percentage to one decimal place. Of nothing, there is none. */
export const percentage = (part: number, whole: number): number | null =>
  whole > 0 ? Math.round((part / whole) * 1000) / 10 : null;

/** Meta counts by the hour, so on both sides an hour belongs to the day in which it starts. */
export function compareDays(period: Period, timeZone: string, ours: HourlyCount[], theirs: HourlyCount[]) {
  const rows = [
    ...ours.map(({ hour, eventName, count }) => ({ hour, eventName, accepted: count, reported: 0 })),
    ...theirs.map(({ hour, eventName, count }) => ({ hour, eventName, accepted: 0, reported: count })),
  ];
  const byDay = groupBy(rows, ({ hour }) => dayIn(timeZone, hour));
  return daysOf(period).map((day) => {
    const events = [...groupBy(byDay.get(day) ?? [], ({ eventName }) => eventName)].map(([eventName, same]) => ({
      eventName,
      accepted: sumOf(same, ({ accepted }) => accepted),
      reported: sumOf(same, ({ reported }) => reported),
    }));
    return { day, events };
  });
}

export const isAlert = ({ accepted, reported }: EventComparison): boolean => {
  const gap = Math.abs(accepted - reported);
  return gap >= ALERT_GAP.events && gap > ALERT_GAP.share * Math.max(accepted, reported);
};

/** Alignment is taken row by row, so that a surplus on one day or event cannot hide a loss on another. */
export function sumComparisons(rows: EventComparison[]) {
  const [accepted, reported] = [sumOf(rows, (row) => row.accepted), sumOf(rows, (row) => row.reported)];
  const agreed = sumOf(rows, (row) => Math.min(row.accepted, row.reported));
  return {
    gateway_verified: accepted,
    meta_reported: reported,
    observed_gap: accepted - reported,
    alignment_percent: percentage(agreed, accepted + reported - agreed),
  };
}

/** `latest` is the newest report of all, in the period or not. */
export function measurabilityOf(reportCount: number, latest: ReconciliationReport | undefined, now: Date) {
  const isStale = latest && now.getTime() - latest.reconciledAt.getTime() > STALE_AFTER_HOURS * HOUR;
  const reason = isStale ? ('stale_history' as const) : reportCount === 0 ? ('no_history' as const) : null;
  return {
    status: reason ? ('not_measurable' as const) : ('measurable' as const),
    reason,
    report_count: reportCount,
    latest_report_at: latest?.reconciledAt.toISOString() ?? null,
    stale_after_hours: STALE_AFTER_HOURS,
    counts_semantics: 'observed_reconciliation_counts' as const,
    quantitative_citations_allowed: reason === null,
  };
}

import { addDays, type Day, isWithin } from '../days.js';

/** Meta scores from 0 to 10, and calls 6 and above good. */
export const LOW_SCORE = 6;
const WORRYING_FALL = 1;

/** The first of these that Meta has scored stands for the dataset, since campaigns optimise for it. */
const LEADING_EVENTS = ['Purchase', 'Lead', 'CompleteRegistration', 'Subscribe'];

export interface EventQuality {
  eventName: string;
  score: number;
  /** The percentage of events that carry each identifier. */
  coverage: Record<string, number>;
}

export interface QualitySnapshot {
  day: Day;
  events: EventQuality[];
  measuredAt: Date;
}

const scoreIn = (snapshot: QualitySnapshot | undefined, name: string | undefined) =>
  snapshot?.events.find(({ eventName }) => eventName === name)?.score;

function alertState(score: number, change: number | null) {
  if (change !== null && change <= -WORRYING_FALL) return 'falling' as const;
  return score < LOW_SCORE ? ('low' as const) : ('ok' as const);
}

/** `snapshots` are newest first. A missed snapshot is made up for by one from up to two days before it. */
export function describeMatchQuality(snapshots: QualitySnapshot[]) {
  const [latest] = snapshots;
  const weekBefore =
    latest &&
    snapshots.find(({ day }) => isWithin({ from: addDays(latest.day, -9), to: addDays(latest.day, -7) }, day));
  const byEvent = (latest?.events ?? [])
    .map(({ eventName, score, coverage }) => {
      const before = scoreIn(weekBefore, eventName);
      const change = before === undefined ? null : Math.round((score - before) * 10) / 10;
      return {
        event_name: eventName,
        score,
        week_over_week_change: change,
        alert_state: alertState(score, change),
        coverage_percent: coverage,
      };
    })
    .toSorted((a, b) => rankOf(a.event_name) - rankOf(b.event_name) || a.event_name.localeCompare(b.event_name));
  const [leading] = byEvent;
  return {
    event_name: leading?.event_name ?? null,
    score: leading?.score ?? null,
    week_over_week_change: leading?.week_over_week_change ?? null,
    alert_state: leading?.alert_state ?? ('unknown' as const),
    measured_at: latest?.measuredAt.toISOString() ?? null,
    history: snapshots.flatMap((snapshot) => {
      const score = scoreIn(snapshot, leading?.event_name);
      return score === undefined ? [] : [{ date: snapshot.day, score }];
    }),
    by_event: byEvent.slice(0, 15),
  };
}

function rankOf(eventName: string): number {
  const rank = LEADING_EVENTS.indexOf(eventName);
  return rank < 0 ? LEADING_EVENTS.length : rank;
}

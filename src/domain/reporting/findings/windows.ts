import { unique } from '../../collections.js';
import { addDays, type Day, daysBefore, type Period } from '../../days.js';
import { fatiguePeriods } from '../fatigue.js';

/** Longer, and the last week would have no day to judge. */
const MOST_LAG_DAYS = 6;

/** The whole days that analyses read, counted back from the day of the last sync. */
export function windowsAt(syncDay: Day, conversionLagDays: number) {
  const { recent: week, earlier: earlierWeek } = fatiguePeriods(syncDay);
  const previousWeek = daysBefore(week.from, 7);
  const settledTo = addDays(week.to, -Math.min(conversionLagDays, MOST_LAG_DAYS));
  return {
    week,
    previousWeek,
    earlierWeek,
    month: { from: earlierWeek.from, to: week.to },
    fortnight: { from: previousWeek.from, to: week.to },
    /** The month before its last week. */
    baseline: { from: earlierWeek.from, to: previousWeek.to },
    /** The settled ones leave out the last days, whose conversions are still arriving. */
    settledWeek: { from: week.from, to: settledTo },
    settledFortnight: { from: previousWeek.from, to: settledTo },
    settledMonth: { from: earlierWeek.from, to: settledTo },
  } satisfies Record<string, Period>;
}

export type Windows = ReturnType<typeof windowsAt>;

/** The days at which to cut the rows, so that every window is made of whole slices. */
export const sliceStarts = (windows: Windows): Day[] =>
  unique(Object.values(windows).flatMap(({ from, to }) => [from, addDays(to, 1)])).sort();

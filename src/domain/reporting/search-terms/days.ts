import { addDays, type Day, daysBefore, type Period, splitPeriod } from '../../days.js';
import { HOUR, later } from '../../time.js';
import { HISTORY_DAYS } from '../sync-parts.js';

/** Money is in micros. A double holds them exactly enough, since a cost is a whole number of cents or yen. */
export type TermRow = [term: string, spend: number, clicks: number, conversions: number, revenue: number];

/** The searches that led to a click in one ad group, or in one Performance Max campaign. */
export interface TermGroup {
  campaignId: string;
  adGroupId: string | null;
  terms: TermRow[];
}

export interface TermDay {
  day: Day;
  groups: TermGroup[];
}

export interface DayRead {
  day: Day;
  readAt: Date;
}

/** Google adds to this report about once a day, so reading it with every sync would only spend quota. */
const REREAD_AFTER_MS = 8 * HOUR;

export const daysIn = (period: Period): Day[] => splitPeriod(period, 1).map(({ from }) => from);

export const keptDays = (today: Day): Period => daysBefore(today, HISTORY_DAYS);

/** From the first day that was never read, or may have been restated since, to yesterday. Null when there is none. */
export function periodDue(reads: DayRead[], today: Day, now: Date, restatementDays: number): Period | null {
  const readAt = new Map(reads.map((read) => [read.day, read.readAt]));
  const from = daysIn(keptDays(today)).find((day) => {
    const at = readAt.get(day);
    return !at || (at < new Date(addDays(day, restatementDays)) && later(at, REREAD_AFTER_MS) <= now);
  });
  return from ? { from, to: addDays(today, -1) } : null;
}

import { addDays, type Day, daysBefore, type Period } from '../../../domain/days.js';
import { timeIn } from '../../../domain/local-time.js';
import { queryError } from '../errors.js';
import { daysSinceMonday } from '../segments.js';

const span = (from: Day, days: number): Period => ({ from, to: addDays(from, days - 1) });
const monday = (day: Day) => addDays(day, -daysSinceMonday(day));
const sunday = (day: Day) => addDays(day, -new Date(day).getUTCDay());
const monthUpTo = (day: Day): Period => ({ from: `${day.slice(0, 8)}01`, to: day });

const RANGES: Record<string, (today: Day) => Period> = {
  TODAY: (today) => span(today, 1),
  YESTERDAY: (today) => daysBefore(today, 1),
  LAST_7_DAYS: (today) => daysBefore(today, 7),
  LAST_14_DAYS: (today) => daysBefore(today, 14),
  LAST_30_DAYS: (today) => daysBefore(today, 30),
  LAST_BUSINESS_WEEK: (today) => span(addDays(monday(today), -7), 5),
  LAST_WEEK_MON_SUN: (today) => daysBefore(monday(today), 7),
  LAST_WEEK_SUN_SAT: (today) => daysBefore(sunday(today), 7),
  THIS_WEEK_MON_TODAY: (today) => ({ from: monday(today), to: today }),
  THIS_WEEK_SUN_TODAY: (today) => ({ from: sunday(today), to: today }),
  THIS_MONTH: monthUpTo,
  LAST_MONTH: (today) => monthUpTo(addDays(monthUpTo(today).from, -1)),
};

export function namedRange(name: string, today: Day): Period {
  const range = Object.hasOwn(RANGES, name) ? RANGES[name] : undefined;
  if (!range)
    throw queryError(
      'INVALID_VALUE_WITH_DURING_OPERATOR',
      `Invalid date literal supplied for DURING operator: ${name}.`,
    );
  return range(today);
}

/** `2027-01-04` or `20270104`. */
export function readDay(text: string): Day {
  const day = text.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3');
  if (/^\d{4}-\d\d-\d\d$/.test(day) && !Number.isNaN(Date.parse(day)) && addDays(day, 0) === day) return day;
  throw queryError(
    'INVALID_DATE_FORMAT',
    `Condition has an invalid date '${text}'. Dates must be in 'YYYY-MM-DD' format.`,
  );
}

/** A day alone is its midnight. The result compares as text with what the API writes. */
export function readDateTime(text: string): string {
  const [, day = text, time = '00:00:00', fraction = ''] = /^(\S+) (\d\d:\d\d:\d\d)(?:\.(\d{1,6}))?$/.exec(text) ?? [];
  return `${readDay(day)} ${time}.${fraction.padEnd(6, '0')}`;
}

/** `2027-01-04 10:00:00.250000`, in an account's time zone. */
export const dateTimeIn = (timeZone: string, ms: number): string =>
  `${timeIn(timeZone, new Date(ms))}.${String(Math.floor(ms) % 1000).padStart(3, '0')}000`;

import { memoised } from './collections.js';
import { Refusal } from './refusal.js';
import { DAY, MINUTE } from './time.js';

/** A calendar day, `YYYY-MM-DD`, in an ad account's time zone. Days compare as text. */
export type Day = string;

/** Both ends are included. */
export interface Period {
  from: Day;
  to: Day;
}

// Swedish writes dates in ISO order.
const formatIn = memoised(
  (timeZone) => new Intl.DateTimeFormat('sv-SE', { timeZone, year: 'numeric', month: '2-digit', day: '2-digit' }),
);

export const dayIn = (timeZone: string, instant: Date): Day => formatIn(timeZone).format(instant);

export const addDays = (day: Day, count: number): Day =>
  new Date(Date.parse(day) + count * DAY).toISOString().slice(0, 10);

export const earlierDay = (a: Day, b: Day): Day => (daysBetween(a, b) > 0 ? a : b);

export const laterDay = (a: Day, b: Day): Day => (daysBetween(a, b) > 0 ? b : a);

export const daysBetween = (from: Day, to: Day): number => (Date.parse(to) - Date.parse(from)) / DAY;

export const lengthOf = (period: Period): number => daysBetween(period.from, period.to) + 1;

export const isWithin = ({ from, to }: Period, day: Day): boolean => from <= day && day <= to;

const listedDays = new Map<string, readonly Day[]>();

/** Remembered, since each of an answer's many series asks for the same days. */
export function daysOf(period: Period): readonly Day[] {
  const key = period.from + period.to;
  const days =
    listedDays.get(key) ?? Array.from({ length: lengthOf(period) }, (_, index) => addDays(period.from, index));
  if (listedDays.size >= 100) listedDays.clear();
  listedDays.set(key, days);
  return days;
}

/** The `count` whole days that end on the eve of `day`. */
export const daysBefore = (day: Day, count: number): Period => ({ from: addDays(day, -count), to: addDays(day, -1) });

/** The parts of `period` that lie outside `covered`. */
export function gapsIn(period: Period, covered: Period | null): Period[] {
  if (!covered || covered.to < period.from || covered.from > period.to) return [period];
  const gaps: Period[] = [];
  if (period.from < covered.from) gaps.push({ from: period.from, to: addDays(covered.from, -1) });
  if (period.to > covered.to) gaps.push({ from: addDays(covered.to, 1), to: period.to });
  return gaps;
}

/** In order, and of at most `days` each. */
export const splitPeriod = (period: Period, days: number): Period[] =>
  Array.from({ length: Math.ceil(lengthOf(period) / days) }, (_, index) => {
    const from = addDays(period.from, index * days);
    return { from, to: earlierDay(addDays(from, days - 1), period.to) };
  });

export function monthOf(day: Day): Period {
  const from = `${day.slice(0, 8)}01`;
  return { from, to: addDays(`${addDays(from, 31).slice(0, 8)}01`, -1) };
}

/** The first instant of a day. It is searched for, because a change of the clocks can leave a day without a midnight. */
export function startOfDay(timeZone: string, day: Day): Date {
  const quarterHours = (count: number) => new Date(Date.parse(day) + count * 15 * MINUTE);
  let [before, within] = [-64, 64];
  while (within - before > 1) {
    const middle = (before + within) / 2;
    if (dayIn(timeZone, quarterHours(middle)) < day) before = middle;
    else within = middle;
  }
  return quarterHours(within);
}

/** Refuses a period that runs backwards, or is longer than `mostDays`, by the names of its two fields. */
export function checkPeriod(period: Period, mostDays = Infinity, [first, last] = ['from', 'to']): Period {
  const { from, to } = period;
  if (from > to) throw new Refusal('invalid_period', `${first}: ${from} is after ${last}, ${to}. Swap them.`);
  if (lengthOf(period) > mostDays)
    throw new Refusal(
      'invalid_period',
      `${first}, ${last}: that is ${lengthOf(period)} days. Ask for at most ${mostDays}.`,
    );
  return period;
}

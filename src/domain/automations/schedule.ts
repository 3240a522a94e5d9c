import { z } from 'zod';
import { unique } from '../collections.js';
import { addDays, type Day, dayIn } from '../days.js';
import { offsetAt, timeIn } from '../local-time.js';
import { capitalised } from '../text.js';
import { DAY, HOUR, later } from '../time.js';

/** In the order of `getUTCDay`. */
export const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'] as const;

const ZONE_FORM = 'Give an IANA time zone, such as Europe/Paris or UTC';
const knownZones = new Map(Intl.supportedValuesOf('timeZone').map((zone) => [zone.toLowerCase(), zone]));

/** `Intl` also takes offsets and any case, and Temporal takes neither. */
function zoneNamed(given: string): string | undefined {
  if (!/^(UTC|[A-Za-z]+(\/[\w+-]+){1,2})$/i.test(given)) return undefined;
  try {
    const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: given }).resolvedOptions();
    const isWellWritten = /^[A-Z][a-z]+(\/[A-Z][a-z]+(_[A-Z][a-z]+)*)+$/.test(given);
    return knownZones.get(given.toLowerCase()) ?? (isWellWritten && !given.startsWith('Us/') ? given : timeZone);
  } catch {
    return undefined;
  }
}

export const timeZone = z
  .string()
  .refine((given) => given.length <= 64 && zoneNamed(given), ZONE_FORM)
  .overwrite((given) => zoneNamed(given) ?? given);

export const schedule = z
  .strictObject({
    timeZone,
    at: z
      .array(z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'Write a time as HH:MM, such as 08:30'))
      .min(1)
      .max(24)
      .optional(),
    everyHours: z.literal([1, 2, 3, 4, 6, 8, 12]).optional(),
    days: z.array(z.enum(WEEKDAYS)).min(1).max(7).optional(),
  })
  .refine(({ at, everyHours }) => !at !== !everyHours, 'Give either at or everyHours');
export type Schedule = z.infer<typeof schedule>;

export const clockTimesOf = ({ at, everyHours = 1 }: Schedule): string[] =>
  at
    ? unique(at).sort()
    : Array.from({ length: 24 / everyHours }, (_, index) => `${String(index * everyHours).padStart(2, '0')}:00`);

export const runsOn = ({ days }: Schedule, day: Day): boolean =>
  days?.some((name) => name === WEEKDAYS[new Date(day).getUTCDay()]) ?? true;

/** A time that the clocks repeat is its first occurrence. One that they skip is as late as they jumped: 02:30 is 03:30. */
function instantAt(zone: string, wall: number): Date {
  const candidates = [wall - offsetAt(zone, wall - DAY), wall - offsetAt(zone, wall + DAY)] as const;
  return new Date(candidates.find((instant) => instant + offsetAt(zone, instant) === wall) ?? candidates[0]);
}

const timesOn = (one: Schedule, day: Day): Date[] =>
  runsOn(one, day)
    ? clockTimesOf(one)
        .map((time) => instantAt(one.timeZone, Date.parse(`${day}T${time}Z`)))
        .sort((a, b) => Number(a) - Number(b))
    : [];

export function nextTime(one: Schedule, after: Date): Date {
  // From the day before, whose last time a jump of the clocks can push past midnight.
  for (let day = addDays(dayIn(one.timeZone, after), -1); ; day = addDays(day, 1)) {
    const found = timesOn(one, day).find((time) => time > after);
    if (found) return found;
  }
}

export function lastTime(one: Schedule, until: Date): Date {
  for (let day = dayIn(one.timeZone, until); ; day = addDays(day, -1)) {
    const found = timesOn(one, day).findLast((time) => time <= until);
    if (found) return found;
  }
}

const WEEKS_AHEAD = 260;

/** Where its times fall on the days of the next five years that lack them, as `YYYY-MM-DD HH:MM:SS` on the clock. */
export function movedTimes(one: Schedule, now: Date): string[] {
  const start = Date.parse(dayIn('UTC', now)) - DAY;
  const clockTimes = clockTimesOf(one);
  return Array.from({ length: WEEKS_AHEAD }, (_, week) => start + week * 7 * DAY)
    .filter((week) => offsetAt(one.timeZone, week) < offsetAt(one.timeZone, week + 7 * DAY))
    .flatMap((week) => Array.from({ length: 9 }, (_, index) => dayIn('UTC', new Date(week + (index - 1) * DAY))))
    .flatMap((day) =>
      timesOn(one, day)
        .map((time) => timeIn(one.timeZone, time))
        .filter((shown) => !shown.startsWith(day) || !clockTimes.includes(shown.slice(11, 16))),
    );
}

/** Whole days are counted on the clock, so that a daily rule with a day's cooldown also acts after a day of 23 hours. */
export function hoursBefore({ timeZone: zone }: Schedule, instant: Date, hours: number): Date {
  const exact = later(instant, -hours * HOUR);
  if (hours % 24 !== 0) return exact;
  const clocksJumped = offsetAt(zone, Number(instant)) > offsetAt(zone, Number(exact) - HOUR) + 1000;
  return clocksJumped && hours > 0 ? later(exact, HOUR) : exact;
}

export function describeSchedule(one: Schedule): string {
  const { everyHours, days } = one;
  const times = everyHours
    ? `Every ${everyHours === 1 ? 'hour' : `${everyHours} hours`}`
    : `At ${clockTimesOf(one).join(', ')}`;
  const names = days?.map(capitalised);
  return `${times}${names ? ` on ${names.join(', ')}` : everyHours ? '' : ' every day'} (${one.timeZone})`;
}

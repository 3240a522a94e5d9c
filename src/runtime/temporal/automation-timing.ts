import {
  type CalendarSpec,
  type Client,
  DAYS_OF_WEEK,
  MONTHS,
  ScheduleNotFoundError,
  type ScheduleSpec,
} from '@temporalio/client';
import {
  clockTimesOf,
  describeSchedule,
  movedTimes,
  type Schedule,
  WEEKDAYS,
} from '../../domain/automations/schedule.js';
import { SECOND } from '../../domain/time.js';

const numbersIn = (text: string) => text.split(/\D/).map(Number);

/** Temporal matches the clock literally, so a time that the clocks skip needs a calendar of its own for that day. */
function specOf(schedule: Schedule, now: Date): ScheduleSpec {
  const dayOfWeek = schedule.days?.flatMap((day) => DAYS_OF_WEEK[WEEKDAYS.indexOf(day)] ?? []);
  const usual = clockTimesOf(schedule).map((time): CalendarSpec => {
    const [hour, minute] = numbersIn(time);
    return { hour, minute, dayOfWeek };
  });
  const moved = movedTimes(schedule, now).map((time): CalendarSpec => {
    const [year, month = 1, dayOfMonth, hour, minute] = numbersIn(time);
    return { year, month: MONTHS[month - 1], dayOfMonth, hour, minute };
  });
  return { calendars: [...usual, ...moved], timezone: schedule.timeZone };
}

/** It names the year, so that the days of skipped times are worked out afresh in each. */
const noteOf = (schedule: Schedule, now: Date) => `${describeSchedule(schedule)}, as of ${now.getUTCFullYear()}`;

export const timingOf = (schedule: Schedule, now: Date) =>
  ({
    spec: specOf(schedule, now),
    policies: { overlap: 'SKIP', catchupWindow: '6h' },
    state: { note: noteOf(schedule, now) },
  }) as const;

/** Gives a Schedule these times, unless its note says that it has them. False if there is no such Schedule. */
export const retime = (client: Client, scheduleId: string, schedule: Schedule, now: Date): Promise<boolean> =>
  client
    .withDeadline(Date.now() + 10 * SECOND, async () => {
      const handle = client.schedule.getHandle(scheduleId);
      if ((await handle.describe()).state.note !== noteOf(schedule, now))
        await handle.update((previous) => ({ ...previous, ...timingOf(schedule, now) }));
      return true;
    })
    .catch((error) => {
      if (error instanceof ScheduleNotFoundError) return false;
      throw error;
    });

import { expect, test } from 'vitest';
import { judgeRow } from '../../src/domain/automations/conditions.js';
import { hoursBefore, movedTimes, nextTime, type Schedule, timeZone } from '../../src/domain/automations/schedule.js';

function timesAfter(schedule: Schedule, start: string, count: number): string[] {
  let last = new Date(start);
  return Array.from({ length: count }, () => {
    last = nextTime(schedule, last);
    return last.toISOString().slice(5, 16);
  });
}

test.for([
  ['America/New_York', '02:30', '2027-03-13', ['03-13T07:30', '03-14T07:30', '03-15T06:30']],
  ['America/New_York', '01:30', '2027-11-06', ['11-06T05:30', '11-07T05:30', '11-08T06:30']],
  ['Europe/Berlin', '02:30', '2027-03-27', ['03-27T01:30', '03-28T01:30', '03-29T00:30']],
  ['Europe/Berlin', '02:30', '2027-10-30', ['10-30T00:30', '10-31T00:30', '11-01T01:30']],
  ['Australia/Lord_Howe', '02:15', '2027-10-01', ['10-01T15:45', '10-02T15:45', '10-03T15:15']],
  ['America/Santiago', '00:00', '2027-09-04', ['09-04T04:00', '09-05T04:00', '09-06T03:00']],
] as const)('in %s, %s comes once a day when the clocks change after %s', ([zone, at, start, times]) => {
  expect(timesAfter({ timeZone: zone, at: [at] }, start, 3)).toEqual(times);
});

test('days of the week are those of the time zone', () => {
  const mondays: Schedule = { timeZone: 'Pacific/Auckland', at: ['08:00'], days: ['mon'] };
  expect(timesAfter(mondays, '2027-01-01', 2)).toEqual(['01-03T19:00', '01-10T19:00']);
});

test('only a time that the clocks skip is moved', () => {
  const moved = (at: string) => movedTimes({ timeZone: 'Europe/Berlin', at: [at] }, new Date('2027-01-01'));
  expect(moved('02:30').slice(0, 2)).toEqual(['2027-03-28 03:30:00', '2028-03-26 03:30:00']);
  expect(moved('09:00')).toEqual([]);
});

test("a day's cooldown is over after a day of 23 hours", () => {
  const schedule: Schedule = { timeZone: 'Europe/Berlin', at: ['09:00'] };
  expect(hoursBefore(schedule, new Date('2027-03-28T07:00Z'), 24)).toEqual(new Date('2027-03-27T08:00Z'));
  expect(hoursBefore(schedule, new Date('2027-03-29T07:00Z'), 24)).toEqual(new Date('2027-03-28T07:00Z'));
});

test('a time zone is kept in the spelling that Temporal knows', () => {
  const zones = ['europe/paris', 'utc', 'Asia/Kolkata', '+01:00', 'EST', 'Mars/Olympus'];
  expect(zones.map((zone) => timeZone.safeParse(zone).data)).toEqual([
    'Europe/Paris',
    'UTC',
    'Asia/Kolkata',
    undefined,
    undefined,
    undefined,
  ]);
});

test('an unknown figure neither meets a condition nor fails it', () => {
  const row = { currency: 'JPY', get: (field: string) => (field === 'spend' ? 500 : null) };
  const [spent, unspent] = [
    { field: 'spend', op: '>', value: 0 },
    { field: 'spend', op: '=', value: 0 },
  ] as const;
  const fruitless = { field: 'results', op: '=', value: 0 } as const;
  expect(judgeRow(row, [spent, fruitless], 'all')).toEqual({ field: 'results' });
  expect(judgeRow(row, [fruitless, unspent], 'all')).toBe(false);
  expect(judgeRow(row, [fruitless, spent], 'any')).toBe(true);
  expect(judgeRow(row, [{ ...spent, value: { USD: 100 } }], 'all')).toEqual({ currency: 'JPY' });
});

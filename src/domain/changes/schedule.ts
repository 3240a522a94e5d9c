import type { AdAccount } from '../access/account.js';
import { unique } from '../collections.js';
import { instantsAt, timeIn } from '../local-time.js';
import { Refusal } from '../refusal.js';
import { DAY, later, MINUTE } from '../time.js';
import type { PlanRow } from './plan.js';
import { canRaiseSpend, lowersSpend } from './spend.js';

const HORIZON_DAYS = 90;
const SHORTEST_MS = 5 * MINUTE;

const TIME = /^(2\d{3}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?(?:\.\d{1,3})?(Z|[+-]\d\d:\d\d)?)?$/;

/** As a caller wrote them: on each account's clock, unless they carry an offset. A bare date is its midnight. */
export interface AskedTimes {
  startAt?: string;
  revertAt?: string;
}

/** When one account's rows are applied, and put back. */
export interface Times {
  start?: Date;
  revert?: Date;
}

function partsOf(text: string) {
  const [, day, time = '00:00', seconds = ':00', offset] = TIME.exec(text) ?? [];
  const wall = `${day} ${time}${seconds}`;
  const [asUtc, exact] = [new Date(`${day}T${time}${seconds}Z`), offset ? new Date(text.replace(' ', 'T')) : undefined];
  // 30 February would otherwise be read as a day in March.
  const isReal = !Number.isNaN(Number(asUtc) + Number(exact ?? 0)) && timeIn('UTC', asUtc) === wall;
  return isReal ? { wall, exact } : undefined;
}

export const isTime = (text: string): boolean => TIME.test(text) && partsOf(text) !== undefined;

/** `Sat 2027-01-09 00:00 (America/New_York)`. */
export function showTime(instant: Date | string, timeZone: string): string {
  const wall = timeIn(timeZone, new Date(instant));
  return `${new Date(wall.slice(0, 10)).toUTCString().slice(0, 3)} ${wall.slice(0, 16)} (${timeZone})`;
}

function instantsOf(text: string, timeZone: string): Date[] {
  const parts = partsOf(text);
  if (!parts) return [];
  return parts.exact ? [parts.exact] : instantsAt(parts.wall, timeZone);
}

/** Reads the times on one account's clock. Refuses what cannot be kept to. */
export function timesFor(
  asked: AskedTimes,
  { name, timeZone }: Pick<AdAccount, 'name' | 'timeZone'>,
  now: Date,
): Times & { notes: string[] } {
  const notes: string[] = [];
  const refuse = (field: keyof AskedTimes, why: string) => new Refusal('invalid_schedule', `${field}: ${why}`);
  function read(field: keyof AskedTimes) {
    const text = asked[field];
    if (!text) return undefined;
    const [instant, again] = instantsOf(text, timeZone);
    if (!instant)
      throw refuse(field, `the clocks of "${name}" (${timeZone}) skip ${text}. Give a time an hour earlier or later.`);
    if (instant <= now)
      throw refuse(
        field,
        `${text} has passed for "${name}", where it is ${showTime(now, timeZone)}. Give a later time.`,
      );
    if (instant > later(now, HORIZON_DAYS * DAY)) throw refuse(field, `give a time within ${HORIZON_DAYS} days.`);
    if (again) notes.push(`The clocks in ${timeZone} pass ${text} twice. The first time counts.`);
    return instant;
  }
  const [start, revert] = [read('startAt'), read('revertAt')];
  if (revert && revert < later(start ?? now, SHORTEST_MS))
    throw refuse('revertAt', `give a time at least ${SHORTEST_MS / MINUTE} minutes after the change is applied.`);
  return { start, revert, notes };
}

export const startOf = ({ notBefore }: PlanRow): Date | undefined => (notBefore ? new Date(notBefore) : undefined);

export const revertTimeOf = ({ revert }: PlanRow): Date | undefined => revert && startOf(revert);

export const revertsOf = (rows: PlanRow[]): PlanRow[] => rows.flatMap(({ revert }) => revert ?? []);

/** A change that would already have been put back is not applied at all. */
export const isPastItsRevert = (row: PlanRow, now: Date): boolean => (revertTimeOf(row) ?? Infinity) <= now;

/** The times of a row that is prepared again. A start that has passed means at once. */
export function timesLeft(row: PlanRow, now: Date): Times {
  const start = startOf(row);
  return { start: start && start > now ? start : undefined, revert: revertTimeOf(row) };
}

/** One sentence for each clock among the rows. Empty if they run at once and for good. */
export function describeSchedule(rows: PlanRow[]): string[] {
  const sentences = rows.flatMap(({ notBefore, revert, timeZone = 'UTC' }) => {
    if (!notBefore && !revert) return [];
    const start = notBefore ? `Applied on ${showTime(notBefore, timeZone)}` : 'Applied once it is approved';
    return `${start}${revert?.notBefore ? `, and put back on ${showTime(revert.notBefore, timeZone)}` : ''}.`;
  });
  return unique(sentences);
}

/** An increase waits for the decreases that pay for it, even in an account whose clock is behind. */
export function waitsAcrossZones(rows: PlanRow[]): string[] {
  const cuts = rows.filter((row) => lowersSpend(row) && row.account.monthlyBudgetId);
  const notes = rows.filter(canRaiseSpend).flatMap(({ account, notBefore = '' }) => {
    const paysLater = (cut: PlanRow) =>
      cut.account.monthlyBudgetId === account.monthlyBudgetId && (cut.notBefore ?? '') > notBefore;
    const other = cuts.find(paysLater)?.account;
    return other
      ? `Increases in "${account.name}" wait for the decreases in "${other.name}", which start later, because the two share a monthly budget.`
      : [];
  });
  return unique(notes);
}

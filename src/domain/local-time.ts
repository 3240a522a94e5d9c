import { memoised, unique } from './collections.js';
import { DAY } from './time.js';

const formatIn = memoised(
  (timeZone) => new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'medium' }),
);

/** `YYYY-MM-DD HH:MM:SS` on an account's clock, which is how Google writes times, and how Swedish does. */
export const timeIn = (timeZone: string, instant: Date): string => formatIn(timeZone).format(instant);

const asUtc = (local: string) => Date.parse(`${local.replace(' ', 'T')}Z`);

/** How far the zone's clocks are ahead of UTC at an instant, in milliseconds. */
export const offsetAt = (timeZone: string, instant: number): number =>
  asUtc(timeIn(timeZone, new Date(instant))) - instant;

/** One instant for any time, even one that the clocks skip or pass twice. */
export function instantOf(local: string | undefined, timeZone: string): string | null {
  const wall = asUtc(local ?? '');
  if (Number.isNaN(wall)) return null;
  // The first guess can fall on the other side of a change of the clocks.
  return new Date(wall - offsetAt(timeZone, wall - offsetAt(timeZone, wall))).toISOString();
}

/** None if the clocks skip that time, and two, the earlier first, if they pass it twice. */
export function instantsAt(local: string, timeZone: string): Date[] {
  const wall = asUtc(local);
  return unique([-DAY, DAY].map((away) => offsetAt(timeZone, wall + away)))
    .map((offset) => new Date(wall - offset))
    .filter((instant) => timeIn(timeZone, instant) === local);
}

import { plural } from '../../../domain/text.js';
import { DAY, HOUR, MINUTE } from '../../../domain/time.js';
import { useFrame } from '../frame.js';

const exactly = (at: Date) => `${at.toISOString().slice(0, 19).replace('T', ' ')} UTC`;

/** In UTC, which the browser turns into the reader's own time. */
export function Time({ at }: { at: Date | string }) {
  const instant = new Date(at);
  return (
    <time datetime={instant.toISOString()} title={exactly(instant)} data-local>
      {exactly(instant)}
    </time>
  );
}

/** `30 minutes`, `5 hours`, `3 days`. */
export function span(ms: number): string {
  if (ms < 2 * HOUR) return plural(Math.ceil(ms / MINUTE), 'minute');
  return ms < 2 * DAY ? plural(Math.floor(ms / HOUR), 'hour') : plural(Math.floor(ms / DAY), 'day');
}

/** `5 minutes ago`, or `in 3 hours`. */
export function Ago({ at }: { at: Date | string }) {
  const instant = new Date(at);
  const ms = useFrame().now.getTime() - instant.getTime();
  return (
    <time datetime={instant.toISOString()} title={exactly(instant)}>
      {Math.abs(ms) < MINUTE ? 'just now' : ms > 0 ? `${span(ms)} ago` : `in ${span(-ms)}`}
    </time>
  );
}

const dayFormat = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' });

/** An account's day, `2027-01-04`, as `4 Jan`. */
export const shortDay = (day: string): string => dayFormat.format(new Date(day));

/** Follows a sentence that says why something waits. */
export const NextTry = ({ at }: { at: Date | string | null | undefined }) =>
  at ? (
    <>
      {' '}
      Next try: <Time at={at} />.
    </>
  ) : null;

import { referencesIn } from '../campaigns/google-ads/parts.js';
import { groupBy } from '../collections.js';
import { later } from '../time.js';
import { type Change, type Made, valuesOf } from './atomic.js';
import { ECHO_MARGIN_MS, type PlatformEdit } from './platform-edit.js';

/** How Google's log names the way that our writes come by. */
export const VIA_GOOGLE_API = 'Google Ads API';

/**
 * The entries in which the platform logged one atomic request. They share an instant, and concern nothing that the
 * request did not touch. Of several such runs, the nearest in time is its own.
 */
export function echoesOfRequest(
  changes: Change[],
  write: { sentAt: Date; endedAt: Date; made: Made | null },
  edits: PlatformEdit[],
): PlatformEdit[] {
  const touched = new Set([
    ...changes.flatMap((change) => [change.id, ...referencesIn(valuesOf(change)), ...change.id.split('~').slice(0, 1)]),
    ...Object.values(write.made ?? {}),
  ]);
  const [from, to] = [later(write.sentAt, -ECHO_MARGIN_MS), later(write.endedAt, ECHO_MARGIN_MS)];
  const near = edits.filter(({ via, at }) => via === VIA_GOOGLE_API && new Date(at) >= from && new Date(at) <= to);
  const distance = (at: string) => Math.abs(Date.parse(at) - write.sentAt.getTime());
  const [nearest] = [...groupBy(near, ({ at }) => at)]
    .filter(([, run]) => run.every(({ entityId }) => !entityId || touched.has(entityId)))
    .sort(([a], [b]) => distance(a) - distance(b));
  return nearest?.[1] ?? [];
}

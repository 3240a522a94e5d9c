import { earliest, HOUR, later } from '../../time.js';
import type { PlanRow } from '../plan.js';
import { startOf } from '../schedule.js';
import { windowStart } from './cumulative-rules.js';
import type { PolicySettings } from './settings.js';

/**
 * The span within which other changes count against one account's rows: a window before they run, and a window after, so that
 * they cannot take the room that a scheduled change will need. Once a scheduled row's own time has come, it is the earlier one.
 */
export function windowAround(rows: PlanRow[], settings: PolicySettings, now: Date): { since: Date; until: Date } {
  const start = earliest(rows.map((row) => startOf(row) ?? now));
  const at = start > now ? start : now;
  const hasCome = rows.every((row) => row.notBefore) && start <= now;
  return { since: windowStart(settings, at), until: hasCome ? now : later(at, settings.windowHours * HOUR) };
}

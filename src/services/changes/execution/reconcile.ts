import { RECONCILING, VOIDED } from '../../../domain/changes/restores.js';
import { DAY, later } from '../../../domain/time.js';
import { attempt, PlatformError } from '../../../providers/platform-error.js';
import type { Clearance } from './clearance.js';
import { adopt } from './receipt.js';
import { ended, type Moved, move, retryTime, type Task } from './task.js';

/**
 * A step of a voided proposal may have been sent after the backup was made. It takes the look that precedes any
 * resend, and then sends nothing.
 */
export async function reconcileStep(task: Task, voidedAt: Date, look: () => Promise<Clearance>): Promise<Moved> {
  const { clock, timing } = task.deps;
  if (!task.account.enabled) return cannotTell(task, 'Its account is not connected.');
  const lookedAt = clock.now();
  const found = await attempt(look());
  if (found instanceof PlatformError)
    return found.permanent || lookedAt > later(voidedAt, DAY)
      ? cannotTell(task, found.message)
      : move(task, { dueAt: retryTime(task, found, voidedAt), reason: found.reason });
  if ('alreadyThere' in found) return adopt(task, found.alreadyThere);

  // A request of the old processes can be on its way until then.
  const quietAt = later(voidedAt, timing.sendWindowMs + timing.platformTimeoutMs + timing.settleMs);
  if (lookedAt < quietAt) return move(task, { dueAt: quietAt, reason: RECONCILING });
  if (!('instead' in found)) return move(task, ended('blocked', VOIDED));
  const { state, reason } = found.instead;
  // Someone has edited it since, over our write or without one.
  return state && state !== 'excluded' ? cannotTell(task, reason?.message ?? '') : move(task, found.instead);
}

const cannotTell = (task: Task, why: string) =>
  move(task, ended('uncertain', { code: 'outcome_unknown', message: `A restore forgot whether it was sent. ${why}` }));

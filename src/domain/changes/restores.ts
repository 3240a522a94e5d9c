import type { Reason } from '../refusal.js';
import { DAY } from '../time.js';
import type { Plan } from './plan.js';

/** Unlike a freeze it admits no pause, since revoked keys and removed members may have come back with the data. */
export const HELD: Reason = {
  code: 'restore_hold',
  message:
    'The database was restored from a backup, so nothing is written to any ad account until an operator runs `countersign resume`.',
};

export const RECONCILING: Reason = {
  code: 'reconciling',
  message: 'A restore voided this proposal. Nothing more is sent, and the platform is being searched for what was.',
};

export const VOIDED: Reason = {
  code: 'voided',
  message: 'A restore voided its approval, and the platform does not show it. Propose it again if it is still wanted.',
};

/**
 * A restore forgets idempotency keys and automations' cooldowns, so a repeat looks like a new change, and "10% less" would
 * be applied twice. For this long after writing resumes, a person approves what policy would have.
 */
export const ASK_AFTER_RESTORE_MS = 7 * DAY;

/** Tells the agent why it waits, and the approver what to check. */
export const asPossibleRepeat = (plan: Plan, askUntil: Date): Plan => ({
  ...plan,
  notes: [
    `The database was restored from a backup, so automatic mode asks a person until ${askUntil.toISOString()}. ` +
      'This may repeat a change that the restore forgot: check that it was not made already.',
    ...plan.notes,
  ],
});

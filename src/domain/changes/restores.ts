import type { Reason } from '../refusal.js';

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

import { dayIn } from '../../domain/days.js';
import { DAY, later } from '../../domain/time.js';
import { deleteUnusedOAuthClients } from '../../store/access/oauth.js';
import { deleteEndedWindows } from '../../store/access/rate-windows.js';
import { deleteAgedRows, trimMirror } from '../../store/installation/retention.js';
import { tidyStaging } from '../changes/staging.js';
import type { Deps } from '../deps.js';

/** Deletes what has outlived its use. Proposals, their receipts and the audit trail are never deleted. */
export async function tidy(deps: Deps, historyDays: number): Promise<void> {
  const { db, clock } = deps;
  const now = clock.now();
  const daysAgo = (days: number) => later(now, -days * DAY);
  await deleteEndedWindows(db, now);
  await deleteAgedRows(db, { month: daysAgo(30), quarter: daysAgo(90), history: daysAgo(historyDays) });
  await deleteUnusedOAuthClients(db, daysAgo(30));
  await trimMirror(db, dayIn('UTC', daysAgo(historyDays)), daysAgo(historyDays));
  await tidyStaging(deps);
}

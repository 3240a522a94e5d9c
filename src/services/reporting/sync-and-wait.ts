import type { AdAccount } from '../../domain/access/account.js';
import { poll } from '../../domain/poll.js';
import { later, SECOND } from '../../domain/time.js';
import { findSyncJob, type SyncJob } from '../../store/reporting/sync-jobs.js';
import type { Deps } from '../deps.js';
import { requestSync } from './sync.js';

const LONG_WAIT_MS = 20 * SECOND;

/**
 * Syncs accounts now, and returns the jobs as they then stand. It waits up to `patienceMs`, but not for a job that
 * the platform has told to wait long.
 */
export async function syncAndWait(deps: Deps, accounts: AdAccount[], patienceMs: number): Promise<SyncJob[]> {
  const giveUpAt = performance.now() + patienceMs;
  const jobs: SyncJob[] = [];
  for (const requested of await Promise.all(accounts.map((account) => requestSync(deps, account)))) {
    const job = await poll(requested, {
      patienceMs: giveUpAt - performance.now(),
      isPending: ({ dueAt, detail }) => dueAt !== null && (!detail || dueAt < later(deps.clock.now(), LONG_WAIT_MS)),
      readAgain: async (last) => (await findSyncJob(deps.db, last.id)) ?? last,
    });
    jobs.push(job);
  }
  return jobs;
}

import pLimit from 'p-limit';
import { later, SECOND } from '../domain/time.js';
import { listEnabledAccounts } from '../store/access/accounts.js';
import { findProposal } from '../store/changes/proposals.js';
import { findBatch } from '../store/launcher/batches.js';
import { claimOverdue } from '../store/overdue.js';
import { claimStalledSignals, listSignals } from '../store/signals/signals.js';
import { claimStalledSources } from '../store/sources/runs.js';
import { listConnectedSources } from '../store/sources/sources.js';
import { restoreAutomations } from './automations/open-run.js';
import type { Deps } from './deps.js';

const GRACE_MS = 5 * SECOND;

/** Wakes, or starts anew, the workflow of everything that Postgres says is overdue. A needless wake does no harm. */
export async function wakeOverdue({ db, clock, runs }: Deps): Promise<void> {
  const now = clock.now();
  const limit = pLimit(10);
  const wakers = {
    async proposal(id: string) {
      const proposal = await findProposal(db, id);
      if (proposal) await runs.wakeProposal(proposal);
    },
    observation: (id: string) => runs.wakeObservation(id),
    sync: (id: string) => runs.wakeSync(id),
    automation: (id: string) => runs.wakeAutomation(id),
    async batch(id: string) {
      const batch = await findBatch(db, id);
      if (batch) await runs.wakeBatch(batch);
    },
  };
  for (const kind of ['proposal', 'observation', 'sync', 'automation', 'batch'] as const) {
    const ids = await claimOverdue(db, kind, later(now, -GRACE_MS), now);
    await Promise.all(ids.map((id) => limit(wakers[kind], id)));
  }
  for (const id of await claimOverdue(db, 'channel', later(now, -GRACE_MS), now)) await runs.wakeChannel(id);
  for (const id of await claimStalledSignals(db, later(now, -GRACE_MS), now)) await runs.wakeDelivery(id);
  for (const id of await claimStalledSources(db, later(now, -GRACE_MS), now)) await runs.wakeSource(id);
}

export async function restoreSchedules(deps: Deps): Promise<void> {
  const { db, runs } = deps;
  for (const account of await listEnabledAccounts(db)) await runs.scheduleSync(account);
  for (const source of await listConnectedSources(db)) await runs.scheduleSourceSync(source);
  for (const signal of await listSignals(db)) await runs.scheduleSignalChecks(signal);
  await restoreAutomations(deps);
}

import pLimit from 'p-limit';
import { later, SECOND } from '../domain/time.js';
import { listEnabledAccounts } from '../store/access/accounts.js';
import { findProposal } from '../store/changes/proposals.js';
import { findBatch } from '../store/launcher/batches.js';
import { claimOverdue, WORK_KINDS, type WorkKind } from '../store/overdue.js';
import { listSignals } from '../store/signals/signals.js';
import { listConnectedSources } from '../store/sources/sources.js';
import { restoreAutomations } from './automations/open-run.js';
import type { Deps } from './deps.js';

const GRACE_MS = 5 * SECOND;

/** Wakes, or starts anew, the workflow of everything that Postgres says is overdue. A needless wake does no harm. */
export async function wakeOverdue({ db, clock, runs }: Deps): Promise<void> {
  const now = clock.now();
  const limit = pLimit(10);
  const wakers: Record<WorkKind, (id: string) => Promise<void>> = {
    async proposal(id) {
      const proposal = await findProposal(db, id);
      if (proposal) await runs.wakeProposal(proposal);
    },
    observation: (id) => runs.wakeObservation(id),
    sync: (id) => runs.wakeSync(id),
    automation: (id) => runs.wakeAutomation(id),
    async batch(id) {
      const batch = await findBatch(db, id);
      if (batch) await runs.wakeBatch(batch);
    },
    channel: (id) => runs.wakeChannel(id),
    delivery: (id) => runs.wakeDelivery(id),
    source: (id) => runs.wakeSource(id),
  };
  for (const kind of WORK_KINDS) {
    const ids = await claimOverdue(db, kind, later(now, -GRACE_MS), now);
    await Promise.all(ids.map((id) => limit(wakers[kind], id)));
  }
}

export async function restoreSchedules(deps: Deps): Promise<void> {
  const { db, runs } = deps;
  for (const account of await listEnabledAccounts(db)) await runs.scheduleSync(account);
  for (const source of await listConnectedSources(db)) await runs.scheduleSourceSync(source);
  for (const signal of await listSignals(db)) await runs.scheduleSignalChecks(signal);
  await restoreAutomations(deps);
}

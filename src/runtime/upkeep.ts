import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '../domain/time.js';
import { checkpointAudit } from '../services/changes/audit-verification.js';
import { announceProposals } from '../services/channels/notices.js';
import type { Deps } from '../services/deps.js';
import { watchForRestore } from '../services/installation/restore-hold.js';
import { tidy } from '../services/installation/retention.js';
import { applyRetention } from '../services/signals/retention.js';
import { restoreSchedules, wakeOverdue } from '../services/sweep.js';
import type { Cleanup } from './cleanup.js';
import { checkpointDirectory } from './data-dir.js';
import type { Wiring } from './wiring.js';

/** The upkeep that must go on whatever has happened to Temporal, and so runs outside it. */
export async function startUpkeep(deps: Deps, { settings }: Wiring, cleanup: Cleanup): Promise<void> {
  const guardAudit = async () => checkpointAudit(deps, await watchForRestore(deps, checkpointDirectory(settings)));
  cleanup.add(guardAudit);
  const sweep = () => wakeOverdue(deps);
  const stop = new AbortController();
  const tryTo = (work: () => Promise<void>) =>
    work().catch((err) => deps.log.warn({ err }, 'upkeep failed, and will be tried again'));
  async function every(ms: number, work: () => Promise<void>) {
    while (await sleep(ms, true, { signal: stop.signal }).catch(() => false)) await tryTo(work);
  }
  await tryTo(() => restoreSchedules(deps));
  const loops = [
    // What fell due while no worker ran has waited long enough.
    tryTo(sweep).then(() => every(5 * SECOND, sweep)),
    every(5 * SECOND, guardAudit),
    every(SECOND, () => announceProposals(deps)),
    every(MINUTE, () => restoreSchedules(deps)),
    every(10 * MINUTE, () => tidy(deps, settings.COUNTERSIGN_HISTORY_DAYS)),
    every(10 * MINUTE, () => applyRetention(deps)),
  ];
  cleanup.add(() => {
    stop.abort();
    return Promise.all(loops);
  });
}

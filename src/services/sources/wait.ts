import { setTimeout as sleep } from 'node:timers/promises';
import type { SyncedSource } from '../../domain/sources/source.js';
import { listSources } from '../../store/sources/list.js';
import type { Deps } from '../deps.js';

/** Waits up to `patienceMs` for these sources' syncs to end or to be held up, and gives the sources as they then stand. */
export async function waitForSources(
  deps: Deps,
  workspaceId: string,
  ids: string[],
  patienceMs: number,
): Promise<SyncedSource[]> {
  const giveUpAt = performance.now() + patienceMs;
  for (; ids.length > 0; await sleep(40)) {
    const sources = (await listSources(deps.db, workspaceId)).filter(({ connectionId }) => ids.includes(connectionId));
    if (!sources.some(({ syncing, waitingFor }) => syncing && !waitingFor) || performance.now() > giveUpAt)
      return sources;
  }
  return [];
}

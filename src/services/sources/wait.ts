import { poll } from '../../domain/poll.js';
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
  if (ids.length === 0) return [];
  const readAgain = () => listSources(deps.db, workspaceId, ids);
  const isPending = (sources: SyncedSource[]) => sources.some(({ syncing, waitingFor }) => syncing && !waitingFor);
  return poll(await readAgain(), { patienceMs, isPending, readAgain });
}

import type { SyncedSource } from '../../../domain/sources/source.js';
import { readableSources } from '../../../services/sources/readable.js';
import type { Call } from '../../tool.js';

function jobOf({ connectionId, name, syncing, waitingFor, syncError, streams }: SyncedSource, now: Date) {
  const error = syncError ?? streams.find((stream) => stream.error)?.error;
  const starts = streams.flatMap(({ syncedAt }) => syncedAt?.toISOString() ?? []).sort();
  return {
    kind: 'background' as const,
    id: connectionId,
    status: syncing ? 'running' : error ? 'failed' : 'succeeded',
    // A sync keeps no time of its own, only those of the passes that it has finished.
    createdAt: (!syncing && starts[0]) || now.toISOString(),
    detail: [`Sync of "${name}".`, syncing ? waitingFor : error].filter(Boolean).join(' '),
  };
}

/** The finder of jobs_status. A data source has one job, its latest sync, under the id of its connection. */
export async function findSourceSyncs(id: string | undefined, { deps, principal }: Call) {
  const sources = await readableSources(deps, principal.workspace.id, principal);
  return sources.filter(({ connectionId }) => !id || connectionId === id).map((one) => jobOf(one, deps.clock.now()));
}

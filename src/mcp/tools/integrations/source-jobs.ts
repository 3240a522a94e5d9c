import type { SyncedSource } from '../../../domain/sources/source.js';
import { readableSources } from '../../../services/sources/readable.js';
import type { Call } from '../../tool.js';

function jobsOf({ connectionId, name, syncing, openedAt, finishedAt, waitingFor, syncError, streams }: SyncedSource) {
  if (!openedAt) return [];
  const error = syncError ?? streams.find((stream) => stream.error)?.error;
  return {
    kind: 'background' as const,
    id: connectionId,
    status: syncing ? 'running' : error ? 'failed' : 'succeeded',
    createdAt: openedAt.toISOString(),
    finishedAt: finishedAt?.toISOString(),
    detail: [`Sync of "${name}".`, syncing ? waitingFor : error].filter(Boolean).join(' '),
  };
}

/** The finder of jobs_status. A data source has one job, its latest sync, under the id of its connection. */
export async function findSourceSyncs(id: string | undefined, { deps, principal }: Call) {
  const sources = await readableSources(deps, principal.workspace.id, principal);
  return sources.filter(({ connectionId }) => !id || connectionId === id).flatMap(jobsOf);
}

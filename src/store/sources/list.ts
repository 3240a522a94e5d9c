import { sql } from 'kysely';
import { groupBy } from '../../domain/collections.js';
import type { StreamState, SyncedSource } from '../../domain/sources/source.js';
import type { Db } from '../database.js';

/** Those that are connected, oldest first. With `ids`, only these. */
export async function listSources(db: Db, workspaceId: string, ids?: string[]): Promise<SyncedSource[]> {
  const wanted = sql`workspace_id = ${workspaceId} and disconnected_at is null ${ids ? sql`and id = any(${ids})` : sql``}`;
  const [sources, streams] = await Promise.all([
    sql<Omit<SyncedSource, 'streams'>>`
      select connection_id, provider, name, time_zone, currency, client_id, run is not null as syncing,
        opened_at, finished_at, run ->> 'waitingFor' as waiting_for, sync_error
      from sources join connections on id = connection_id
      where ${wanted} order by created_at, provider, name`.execute(db),
    sql<StreamState & { connectionId: string }>`
      select source_streams.* from source_streams join connections on id = connection_id
      where ${wanted} order by stream`.execute(db),
  ]);
  const bySource = groupBy(streams.rows, ({ connectionId }) => connectionId);
  return sources.rows.map((source) => ({ ...source, streams: bySource.get(source.connectionId) ?? [] }));
}

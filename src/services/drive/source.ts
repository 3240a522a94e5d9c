import { staleBefore } from '../../domain/drive/asset.js';
import { plural } from '../../domain/text.js';
import { earliest } from '../../domain/time.js';
import { countAssets } from '../../store/drive/assets.js';
import { listFolders } from '../../store/drive/folders.js';
import type { Connection } from '../../store/integrations/connections.js';
import type { Deps } from '../deps.js';
import type { DataSource } from '../integrations/sources.js';
import { MOST_REFRESHED, refreshFolders } from './sync.js';

const foldersOf = async ({ db }: Deps, { id, workspaceId }: Connection) =>
  (await listFolders(db, workspaceId)).filter(({ connectionId }) => connectionId === id);

export const driveSource: DataSource = {
  async describe(deps, connection) {
    const folders = await foldersOf(deps, connection);
    const times = folders.flatMap(({ syncedAt }) => syncedAt ?? []);
    const failing = folders.find(({ syncError }) => syncError);
    return {
      // It is only as fresh as its stalest folder.
      streams: [{ stream: 'assets', syncedAt: times.length > 0 ? earliest(times).toISOString() : null }],
      lastError: failing ? `"${failing.name}": ${failing.syncError}` : null,
    };
  },

  async detail(deps, connection) {
    const [folders, counts] = await Promise.all([
      foldersOf(deps, connection),
      countAssets(deps.db, connection.id, staleBefore(deps.clock.now())),
    ]);
    return { coverage: { folders: folders.filter(({ syncedAt }) => syncedAt).length, ...counts }, trend: [] };
  },

  async sync(deps, connection) {
    const folders = await foldersOf(deps, connection);
    if (folders.length === 0)
      return 'No folder has been read yet, so there is nothing to sync. Read one with drive_folder.';
    const stalest = folders.toSorted((a, b) => Number(a.triedAt) - Number(b.triedAt)).slice(0, MOST_REFRESHED);
    const failures = await refreshFolders(deps, connection.workspaceId, stalest);
    return [
      `Read ${plural(stalest.length - failures.length, 'folder')} again.`,
      ...(failures.length > 0 ? [`${failures.length} could not be read: ${failures[0]}`] : []),
      ...(folders.length > stalest.length ? [`Sync again for the other ${folders.length - stalest.length}.`] : []),
    ].join(' ');
  },
};

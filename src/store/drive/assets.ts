import { type Insertable, type RawBuilder, type Selectable, sql } from 'kysely';
import type { MediaFile } from '../../domain/creatives/media.js';
import type { AssetState } from '../../domain/drive/asset.js';
import { isUuid } from '../../domain/text.js';
import type { Db } from '../database.js';
import type { Tables } from '../schema.js';

export type AssetRow = Selectable<Tables['driveAssets']>;
type NewAsset = Insertable<Tables['driveAssets']>;

/** Those of a disconnected Drive are not found. */
const connectedAssets = (db: Db, workspaceId: string) =>
  db
    .selectFrom('driveAssets')
    .innerJoin('connections', 'connections.id', 'connectionId')
    .selectAll('driveAssets')
    .where('driveAssets.workspaceId', '=', workspaceId)
    .where('disconnectedAt', 'is', null);

/** By our id, Drive's, or that of a shortcut. */
export const findAssets = (db: Db, workspaceId: string, ids: string[]): Promise<AssetRow[]> =>
  connectedAssets(db, workspaceId)
    .where(
      sql<boolean>`(drive_assets.id = any(${ids.filter(isUuid)}::uuid[]) or file_id = any(${ids}) or shortcut_ids && ${ids})`,
    )
    .execute();

/** Every asset of each synced folder that holds one of these files or folders, since any of them may share its ad. */
export const listNeighbours = (db: Db, workspaceId: string, driveIds: string[]): Promise<AssetRow[]> =>
  connectedAssets(db, workspaceId)
    .where('state', '<>', 'removed')
    .where(
      sql<boolean>`root_id in (
        select root_id from drive_assets where workspace_id = ${workspaceId} and array[file_id, folder_id, root_id] && ${driveIds})`,
    )
    .execute();

/** Those of our ids that can be launched: neither changed, failed nor removed. */
export async function findDriveFiles(db: Db, workspaceId: string, ids: string[]): Promise<MediaFile[]> {
  return (await findAssets(db, workspaceId, ids.filter(isUuid)))
    .filter(({ state }) => state === 'fresh')
    .map(({ id, kind, name, contentHash: contentSha256, mimeType, sizeBytes, width, height }) => ({
      from: 'drive',
      id,
      kind,
      name,
      contentSha256,
      mimeType,
      sizeBytes,
      width,
      height,
    }));
}

/** Two syncs of folders that overlap would otherwise lock the same rows in different orders. */
export async function lockAssets(transaction: Db, workspaceId: string): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtext(${`drive ${workspaceId}`}))`.execute(transaction);
}

/** A row is never replaced by an older read. */
export async function saveAssets(db: Db, assets: NewAsset[]): Promise<void> {
  const [first] = assets;
  if (!first) return;
  const excluded = (column: string) => [column, sql.ref(`excluded.${column}`)];
  await db
    .insertInto('driveAssets')
    .values(assets)
    .onConflict((conflict) =>
      conflict
        .columns(['workspaceId', 'fileId'])
        .doUpdateSet(Object.fromEntries(Object.keys(first).map(excluded)))
        .whereRef('driveAssets.syncedAt', '<=', 'excluded.syncedAt'),
    )
    .execute();
}

export interface Listing {
  workspaceId: string;
  rootId: string;
  folderIds: string[];
  fileIds: string[];
  syncedAt: Date;
}

/** Marks what was last seen in the listed folders, or below their root, and is there no longer. */
export async function markMissing(db: Db, { workspaceId, rootId, folderIds, fileIds, syncedAt }: Listing) {
  await db
    .updateTable('driveAssets')
    .set({ state: 'removed', problem: null, syncedAt })
    .where('workspaceId', '=', workspaceId)
    .where('state', '<>', 'removed')
    .where('syncedAt', '<=', syncedAt)
    .where(sql<boolean>`(root_id = ${rootId} or folder_id = any(${folderIds})) and file_id <> all(${fileIds})`)
    .execute();
}

/** Unless a sync has found other content since. */
export async function markAsset(db: Db, { id, contentHash }: Pick<AssetRow, 'id' | 'contentHash'>, state: AssetState) {
  await db
    .updateTable('driveAssets')
    .set({ state })
    .where(({ and }) => and({ id, contentHash }))
    .execute();
}

export const holdsAssets = async (db: Db, workspaceId: string, folderId: string): Promise<boolean> =>
  Boolean(
    await db
      .selectFrom('driveAssets')
      .select('id')
      .where(({ and }) => and({ workspaceId, folderId }))
      .where('state', '<>', 'removed')
      .limit(1)
      .executeTakeFirst(),
  );

/** Fresh ones by kind, and the others by state. */
export function countAssets(db: Db, connectionId: string, staleBefore: Date) {
  const count = (test: RawBuilder<unknown>) => sql<number>`count(*) filter (where ${test})::int`;
  const isFresh = sql`state = 'fresh' and synced_at > ${staleBefore}`;
  return db
    .selectFrom('driveAssets')
    .select([
      count(sql`${isFresh} and kind = 'image'`).as('images'),
      count(sql`${isFresh} and kind = 'video'`).as('videos'),
      count(sql`state in ('fresh', 'stale') and not (${isFresh})`).as('stale'),
      count(sql`state = 'failed'`).as('failed'),
      count(sql`state = 'removed'`).as('removed'),
    ])
    .where('connectionId', '=', connectionId)
    .executeTakeFirstOrThrow();
}

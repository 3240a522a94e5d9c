import type { Insertable, Selectable } from 'kysely';
import type { Db } from '../database.js';
import type { Tables } from '../schema.js';

export type SyncedFolder = Selectable<Tables['driveFolders']>;

/** The latest first. */
export const listFolders = (db: Db, workspaceId: string): Promise<SyncedFolder[]> =>
  db
    .selectFrom('driveFolders')
    .innerJoin('connections', 'connections.id', 'connectionId')
    .selectAll('driveFolders')
    .where('driveFolders.workspaceId', '=', workspaceId)
    .where('disconnectedAt', 'is', null)
    .orderBy('syncedAt', (order) => order.desc().nullsLast())
    .orderBy('driveFolders.name')
    .execute();

export async function saveFolder(db: Db, folder: SyncedFolder): Promise<void> {
  await db
    .insertInto('driveFolders')
    .values(folder)
    .onConflict((conflict) => conflict.columns(['workspaceId', 'folderId']).doUpdateSet(folder))
    .execute();
}

/** Leaves those that are known as they are. */
export async function addFolders(db: Db, folders: Insertable<Tables['driveFolders']>[]): Promise<void> {
  await db
    .insertInto('driveFolders')
    .values(folders)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function noteFolderError(db: Db, folder: SyncedFolder, syncError: string, triedAt: Date): Promise<void> {
  await db
    .updateTable('driveFolders')
    .set({ syncError, triedAt })
    .where(({ and }) => and({ workspaceId: folder.workspaceId, folderId: folder.folderId }))
    .execute();
}

export async function deleteFolder(db: Db, { workspaceId, folderId }: SyncedFolder): Promise<void> {
  await db
    .deleteFrom('driveFolders')
    .where(({ and }) => and({ workspaceId, folderId }))
    .execute();
}

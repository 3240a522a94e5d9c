import type { Selectable, Updateable } from 'kysely';
import { sql } from 'kysely';
import type { Db } from '../database.js';
import type { Tables } from '../schema.js';

export type SyncJob = Selectable<Tables['syncJobs']>;

/** Joins the account's queued job, if it has one: that job has read nothing yet, so it will be fresh enough. */
export const queueSyncJob = (db: Db, account: { id: string; workspaceId: string }, now: Date): Promise<SyncJob> =>
  db
    .insertInto('syncJobs')
    .values({ accountId: account.id, workspaceId: account.workspaceId, status: 'queued', createdAt: now, dueAt: now })
    .onConflict((conflict) =>
      conflict.column('accountId').where('status', '=', sql.lit('queued')).doUpdateSet({ dueAt: now }),
    )
    .returningAll()
    .executeTakeFirstOrThrow();

export const findSyncJob = (db: Db, id: string) =>
  db.selectFrom('syncJobs').selectAll().where('id', '=', id).executeTakeFirst();

export const findOpenSyncJob = (db: Db, accountId: string, status?: 'running') =>
  db
    .selectFrom('syncJobs')
    .selectAll()
    .where('dueAt', 'is not', null)
    .where((where) => where.and({ accountId, status }))
    .executeTakeFirst();

export const listWaitingSyncJobs = (db: Db, accountIds: string[]) =>
  db
    .selectFrom('syncJobs')
    .select(['accountId', 'detail'])
    .where('accountId', '=', sql<string>`any(${accountIds})`)
    .where('status', '=', 'running')
    .where('dueAt', 'is not', null)
    .where('detail', 'is not', null)
    .execute();

export const listSyncJobs = (
  db: Db,
  { accountIds, ...filter }: { workspaceId: string; accountIds: string[]; id?: string },
  limit: number,
) =>
  db
    .selectFrom('syncJobs')
    .selectAll()
    .where((where) => where.and(filter))
    .where('accountId', '=', sql<string>`any(${accountIds})`)
    .orderBy('createdAt', 'desc')
    .limit(limit)
    .execute();

/** False once it has finished. */
export async function updateSyncJob(db: Db, id: string, patch: Updateable<Tables['syncJobs']>): Promise<boolean> {
  const update = db.updateTable('syncJobs').set(patch).where('id', '=', id).where('finishedAt', 'is', null);
  return (await update.executeTakeFirst()).numUpdatedRows > 0n;
}

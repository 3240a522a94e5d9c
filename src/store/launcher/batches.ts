import { type Insertable, type Selectable, sql, type Updateable } from 'kysely';
import type { Gate } from '../../domain/launcher/gate.js';
import type { Db } from '../database.js';
import type { Tables } from '../schema.js';

export type Batch = Selectable<Tables['launcherBatches']>;
export type Attempt = Selectable<Tables['launcherAttempts']>;

export const findBatch = (db: Db, id: string): Promise<Batch | undefined> =>
  db.selectFrom('launcherBatches').selectAll().where('id', '=', id).executeTakeFirst();

/** Returns the account's earlier batch instead, if one has the same digest. */
export const saveBatch = (db: Db, batch: Insertable<Tables['launcherBatches']>): Promise<Batch> =>
  db
    .insertInto('launcherBatches')
    .values(batch)
    .onConflict((conflict) => conflict.columns(['accountId', 'digest']).doUpdateSet({ digest: batch.digest }))
    .returningAll()
    .executeTakeFirstOrThrow();

/** Undefined if another receipt was stored since the batch was read. */
export const saveGate = (db: Db, { id, revision }: Batch, gate: Gate, dueAt?: Date): Promise<Batch | undefined> =>
  db
    .updateTable('launcherBatches')
    .set({ gate: JSON.stringify(gate), revision: revision + 1, dueAt })
    .where((where) => where.and({ id, revision }))
    .returningAll()
    .executeTakeFirst();

/** False, and nothing changes, if the batch was executed again since it was read. */
export async function setDue(db: Db, { id, revision }: Batch, dueAt: Date | null): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('launcherBatches')
    .set({ dueAt })
    .where((where) => where.and({ id, revision }))
    .executeTakeFirst();
  return numUpdatedRows > 0;
}

export async function insertAttempts(db: Db, attempts: Insertable<Tables['launcherAttempts']>[]): Promise<void> {
  await db.insertInto('launcherAttempts').values(attempts).execute();
}

export const findAttemptOf = (db: Db, proposalId: string): Promise<Attempt | undefined> =>
  db.selectFrom('launcherAttempts').selectAll().where('proposalId', '=', proposalId).executeTakeFirst();

/** The batch's own attempts, and those of the account's other batches that proposed any of the same ads. Oldest first. */
export const listBatchAttempts = (db: Db, { id, accountId, draft }: Batch): Promise<Attempt[]> =>
  db
    .selectFrom('launcherAttempts')
    .selectAll()
    .where('accountId', '=', accountId)
    .where(sql<boolean>`(batch_id = ${id} or marks && ${draft.items.flatMap(({ marks }) => marks)})`)
    .orderBy('number')
    .orderBy('subBatch')
    .orderBy('createdAt')
    .execute();

/** False if it has an outcome already. */
export async function updateOpenAttempt(
  db: Db,
  { batchId, subBatch, number }: Attempt,
  patch: Updateable<Tables['launcherAttempts']>,
): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('launcherAttempts')
    .set(patch)
    .where((where) => where.and({ batchId, subBatch, number }))
    .where('outcome', 'is', null)
    .executeTakeFirst();
  return numUpdatedRows > 0;
}

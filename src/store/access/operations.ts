import type { Insertable, Selectable } from 'kysely';
import type { Db } from '../database.js';
import type { Tables } from '../schema.js';
import type { OperationOutcome } from './schema.js';

export type Operation = Selectable<Tables['operations']>;

/** False when the key is taken, or when another change is running on the connection. */
export async function insertOperation(db: Db, operation: Insertable<Tables['operations']>): Promise<boolean> {
  const { numInsertedOrUpdatedRows } = await db
    .insertInto('operations')
    .values(operation)
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirst();
  return numInsertedOrUpdatedRows === 1n;
}

export const listOperations = (
  db: Db,
  filter: Pick<Operation, 'credentialId'> & Partial<Pick<Operation, 'id' | 'tool' | 'key'>>,
  limit: number,
) =>
  db
    .selectFrom('operations')
    .selectAll()
    .where((where) => where.and(filter))
    .orderBy('createdAt', 'desc')
    .limit(limit)
    .execute();

export async function interruptAbandoned(db: Db, credentialId: string, now: Date): Promise<void> {
  await db
    .updateTable('operations')
    .set({ state: 'interrupted' })
    .where('credentialId', '=', credentialId)
    .where('state', '=', 'running')
    .where('leaseEndsAt', '<', now)
    .execute();
}

export async function renewLease(db: Db, id: string, leaseEndsAt: Date): Promise<void> {
  await db.updateTable('operations').set({ leaseEndsAt }).where('id', '=', id).execute();
}

/** The first outcome stands. Without one, the key stays blocked. */
export async function finishOperation(db: Db, id: string, outcome: OperationOutcome | null): Promise<void> {
  const finished = outcome && 'refusal' in outcome ? 'refused' : 'succeeded';
  await db
    .updateTable('operations')
    .set(outcome ? { state: finished, outcome: JSON.stringify(outcome) } : { state: 'interrupted' })
    .where('id', '=', id)
    .where('outcome', 'is', null)
    .execute();
}

export async function releaseOperation(db: Db, id: string): Promise<void> {
  await db.deleteFrom('operations').where('id', '=', id).where('outcome', 'is', null).execute();
}

import type { Insertable, Selectable, Updateable } from 'kysely';
import { type Db, inTransaction } from '../database.js';
import type { Tables } from '../schema.js';

export type StoredSignal = Selectable<Tables['signals']>;
export type SignalPatch = Updateable<Tables['signals']>;
export type SignalFilter = Partial<
  Pick<StoredSignal, 'id' | 'workspaceId' | 'hostname' | 'publicKey' | 'secretHash'> & { oldSecretHash: string }
>;

/** The first that matches any part of the filter. */
export const findSignal = (db: Db, filter: SignalFilter): Promise<StoredSignal | undefined> =>
  db
    .selectFrom('signals')
    .selectAll()
    .where((where) => where.or(filter))
    .executeTakeFirst();

export const listSignals = (db: Db) =>
  db
    .selectFrom('signals')
    .innerJoin('adAccounts', 'adAccounts.id', 'signals.accountId')
    .selectAll('signals')
    .select('adAccounts.timeZone')
    .execute();

/** Undefined if the workspace already has one. */
export const insertSignal = (db: Db, signal: Insertable<Tables['signals']>): Promise<StoredSignal | undefined> =>
  db
    .insertInto('signals')
    .values(signal)
    .onConflict((conflict) => conflict.column('workspaceId').doNothing())
    .returningAll()
    .executeTakeFirst();

export const updateSignal = (db: Db, id: string, patch: SignalPatch): Promise<StoredSignal | undefined> =>
  db.updateTable('signals').set(patch).where('id', '=', id).returningAll().executeTakeFirst();

export const deleteSignal = (db: Db, id: string): Promise<void> =>
  inTransaction(db, async (transaction) => {
    // First, because that waits for any intake in progress and fails any that follows.
    await transaction.deleteFrom('signals').where('id', '=', id).execute();
    for (const table of ['eventOutbox', 'eventLedger'] as const)
      await transaction.deleteFrom(table).where('signalId', '=', id).execute();
  });

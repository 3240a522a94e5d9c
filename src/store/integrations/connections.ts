import type { Insertable, Selectable, Updateable } from 'kysely';
import { isUuid } from '../../domain/text.js';
import type { Db } from '../database.js';
import type { Tables } from '../schema.js';

export type Connection = Selectable<Tables['connections']>;
export type SetupLink = Selectable<Tables['setupLinks']>;

/** Disconnected ones included. */
export const listConnections = (
  db: Db,
  filter: Partial<Pick<Connection, 'workspaceId' | 'provider' | 'externalId' | 'holderId'>>,
): Promise<Connection[]> =>
  db
    .selectFrom('connections')
    .selectAll()
    .where((where) => where.and(filter))
    .orderBy('createdAt')
    .execute();

export async function saveConnection(db: Db, connection: Connection): Promise<void> {
  const { createdAt: _, ...renewed } = connection;
  await db
    .insertInto('connections')
    .values(connection)
    .onConflict((conflict) => conflict.column('id').doUpdateSet(renewed))
    .execute();
}

export async function updateConnection(db: Db, id: string, patch: Updateable<Tables['connections']>): Promise<void> {
  await db.updateTable('connections').set(patch).where('id', '=', id).execute();
}

export const insertSetupLink = (db: Db, link: Insertable<Tables['setupLinks']>): Promise<SetupLink> =>
  db.insertInto('setupLinks').values(link).returningAll().executeTakeFirstOrThrow();

export const findSetupLink = async (db: Db, id: string): Promise<SetupLink | undefined> =>
  isUuid(id) ? db.selectFrom('setupLinks').selectAll().where('id', '=', id).executeTakeFirst() : undefined;

/** False if it had been used. */
export async function spendSetupLink(db: Db, id: string, usedAt: Date): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('setupLinks')
    .set({ usedAt })
    .where('id', '=', id)
    .where('usedAt', 'is', null)
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}

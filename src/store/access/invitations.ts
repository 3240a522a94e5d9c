import type { Insertable, Selectable } from 'kysely';
import type { Db } from '../database.js';
import type { Tables } from '../schema.js';

export type Invitation = Selectable<Tables['invitations']>;

export async function insertInvitation(db: Db, invitation: Insertable<Tables['invitations']>): Promise<void> {
  await db.insertInto('invitations').values(invitation).execute();
}

export const listOpenInvitations = (
  db: Db,
  filter: Partial<Pick<Invitation, 'organizationId' | 'email' | 'tokenHash'>>,
  now: Date,
): Promise<Invitation[]> =>
  db
    .selectFrom('invitations')
    .selectAll()
    .where((where) => where.and({ ...filter, status: 'pending' }))
    .where('expiresAt', '>', now)
    .orderBy('createdAt')
    .execute();

/** False if it was no longer pending. */
export async function closeInvitation(
  db: Db,
  { id }: Pick<Invitation, 'id'>,
  status: 'accepted' | 'canceled',
): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('invitations')
    .set({ status })
    .where('id', '=', id)
    .where('status', '=', 'pending')
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}

export async function cancelInvitations(db: Db, organizationId: string, email: string): Promise<void> {
  await db
    .updateTable('invitations')
    .set({ status: 'canceled' })
    .where((where) => where.and({ organizationId, email, status: 'pending' }))
    .execute();
}

import { type Insertable, type Selectable, sql, type Updateable } from 'kysely';
import type { Membership } from '../../domain/access/principal.js';
import { isUuid } from '../../domain/text.js';
import type { Db } from '../database.js';
import type { Tables } from '../schema.js';

/** With what its owner reaches now, which is all that it may hear of. */
export type Channel = Selectable<Tables['channels']> & { audience: Membership; ownerEmail: string };

export const selectChannels = (db: Db) =>
  db
    .selectFrom('channels')
    .innerJoin('users', 'users.id', 'channels.ownerId')
    .leftJoin('members', (join) =>
      join
        .onRef('members.organizationId', '=', 'channels.workspaceId')
        .onRef('members.userId', '=', 'channels.ownerId'),
    )
    .selectAll('channels')
    .select('users.email as ownerEmail')
    .select(sql<Membership>`json_build_object('role', members.role, 'accountIds', members.account_ids)`.as('audience'));

export async function findChannel(db: Db, id: string): Promise<Channel | undefined> {
  return isUuid(id) ? selectChannels(db).where('channels.id', '=', id).executeTakeFirst() : undefined;
}

export const listChannels = (db: Db, workspaceId: string): Promise<Channel[]> =>
  selectChannels(db).where('workspaceId', '=', workspaceId).orderBy('channels.id').execute();

export async function insertChannel(db: Db, channel: Insertable<Tables['channels']>): Promise<void> {
  await db.insertInto('channels').values(channel).execute();
}

export async function updateChannel(db: Db, id: string, patch: Updateable<Tables['channels']>): Promise<void> {
  await db.updateTable('channels').set(patch).where('id', '=', id).execute();
}

export async function deleteChannel(db: Db, id: string): Promise<void> {
  await db.deleteFrom('channels').where('id', '=', id).execute();
}

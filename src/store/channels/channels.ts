import { type Insertable, type Selectable, sql, type Updateable } from 'kysely';
import type { Membership } from '../../domain/access/principal.js';
import type { ProposalStatus } from '../../domain/changes/status.js';
import { isUuid } from '../../domain/text.js';
import type { Db } from '../database.js';
import type { Tables } from '../schema.js';

/** With what its owner reaches now, which is all that it may hear of. */
export type Channel = Selectable<Tables['channels']> & { audience: Membership; ownerEmail: string };

const selectChannels = (db: Db) =>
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
  selectChannels(db)
    .where('channels.workspaceId', '=', workspaceId)
    .orderBy('channels.createdAt')
    .orderBy('channels.id')
    .execute();

export async function insertChannel(db: Db, channel: Insertable<Tables['channels']>): Promise<void> {
  await db.insertInto('channels').values(channel).execute();
}

export async function updateChannel(
  db: Db,
  id: string,
  patch: Updateable<Tables['channels']>,
  ifSealedSecret?: string,
): Promise<void> {
  await db
    .updateTable('channels')
    .set(patch)
    .where((where) => where.and({ id, sealedSecret: ifSealedSecret }))
    .execute();
}

export async function deleteChannel(db: Db, id: string): Promise<void> {
  await db.deleteFrom('channels').where('id', '=', id).execute();
}

/** How far the workspace's audit chain reaches now. */
export async function auditPositionOf(db: Db, workspaceId: string): Promise<number> {
  const head = await db
    .selectFrom('auditHeads')
    .select('position')
    .where('workspaceId', '=', workspaceId)
    .executeTakeFirst();
  return head?.position ?? 0;
}

/** Those whose workspace has recorded something since they were last told. */
export const listChannelsBehind = (db: Db) =>
  selectChannels(db)
    .innerJoin('auditHeads', 'auditHeads.workspaceId', 'channels.workspaceId')
    .select('auditHeads.position as headPosition')
    .whereRef('auditHeads.position', '>', 'channels.auditPosition')
    .execute();

export async function markToldUpTo(db: Db, ids: string[], position: number): Promise<void> {
  await db
    .updateTable('channels')
    .set({ auditPosition: position })
    .where('id', 'in', ids)
    .where('auditPosition', '<', position)
    .execute();
}

export const listProposalEvents = (db: Db, workspaceId: string, { after, upTo }: { after: number; upTo: number }) =>
  db
    .selectFrom('auditRecords')
    .select(['position', 'kind', 'subjectId as actionId', sql<ProposalStatus | null>`data ->> 'status'`.as('status')])
    .where('workspaceId', '=', workspaceId)
    .where('position', '>', after)
    .where('position', '<=', upTo)
    .where('kind', 'in', ['proposal.created', 'proposal.decided', 'proposal.withdrawn', 'proposal.closed'])
    .orderBy('position')
    .execute();

export async function saveSimulator(db: Db, workspaceId: string, url: string): Promise<void> {
  await db
    .insertInto('channelSimulators')
    .values({ workspaceId, url })
    .onConflict((conflict) => conflict.column('workspaceId').doUpdateSet({ url }))
    .execute();
}

export const getSender = (db: Db, workspaceId: string) =>
  db
    .selectFrom('workspaces')
    .leftJoin('channelSimulators', 'workspaceId', 'workspaces.id')
    .select(['name', 'kind', 'url'])
    .where('id', '=', workspaceId)
    .executeTakeFirstOrThrow();

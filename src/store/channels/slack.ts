import type { Insertable } from 'kysely';
import type { SlackUser } from '../../domain/channels/channel.js';
import type { Db } from '../database.js';
import type { Tables } from '../schema.js';

export interface Member {
  workspaceId: string;
  userId: string;
}

const keyOf = ({ workspaceId, userId }: Member): Member => ({ workspaceId, userId });

/** Whether this is the first time that a signed request is seen. */
export async function claimRequest(db: Db, signature: string, { now, expiresAt }: { now: Date; expiresAt: Date }) {
  const { numInsertedOrUpdatedRows } = await db
    .with('forgotten', (query) => query.deleteFrom('slackRequests').where('expiresAt', '<', now))
    .insertInto('slackRequests')
    .values({ signature, expiresAt })
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirst();
  return numInsertedOrUpdatedRows === 1n;
}

/** A member has one code at a time. */
export async function saveLinkCode(db: Db, member: Member, code: { codeHash: string; expiresAt: Date }): Promise<void> {
  await db
    .insertInto('slackLinkCodes')
    .values({ ...keyOf(member), ...code })
    .onConflict((conflict) => conflict.columns(['workspaceId', 'userId']).doUpdateSet({ ...code, claim: null }))
    .execute();
}

/** Only the first to type a code claims it. */
export async function claimLinkCode(db: Db, codeHash: string, user: SlackUser, now: Date): Promise<string | undefined> {
  const claimed = await db
    .updateTable('slackLinkCodes')
    .set({ claim: JSON.stringify(user) })
    .where('codeHash', '=', codeHash)
    .where('claim', 'is', null)
    .where('expiresAt', '>', now)
    .returning('workspaceId')
    .executeTakeFirst();
  return claimed?.workspaceId;
}

export const findLinkCode = (db: Db, member: Member, now: Date) =>
  db
    .selectFrom('slackLinkCodes')
    .select(['claim', 'expiresAt'])
    .where((where) => where.and(keyOf(member)))
    .where('expiresAt', '>', now)
    .executeTakeFirst();

export const findLinkOfMember = (db: Db, member: Member) =>
  db
    .selectFrom('slackLinks')
    .selectAll()
    .where((where) => where.and(keyOf(member)))
    .executeTakeFirst();

export const findLinkOfSlackUser = (db: Db, workspaceId: string, { teamId, slackUserId }: SlackUser) =>
  db
    .selectFrom('slackLinks')
    .selectAll()
    .where((where) => where.and({ workspaceId, teamId, slackUserId }))
    .executeTakeFirst();

/** Removes the member's link, and any code. */
export async function deleteLink(db: Db, member: Member): Promise<void> {
  for (const table of ['slackLinkCodes', 'slackLinks'] as const)
    await db
      .deleteFrom(table)
      .where((where) => where.and(keyOf(member)))
      .execute();
}

/** A Slack user stands for one member of a workspace: the one who linked them last. */
export async function saveLink(db: Db, link: Insertable<Tables['slackLinks']>): Promise<void> {
  await db
    .insertInto('slackLinks')
    .values(link)
    .onConflict((conflict) => conflict.columns(['workspaceId', 'teamId', 'slackUserId']).doUpdateSet(link))
    .execute();
}

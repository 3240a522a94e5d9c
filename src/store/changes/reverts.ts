import { sql } from 'kysely';
import { REVERT_FAULTS } from '../../domain/changes/revert.js';
import type { Db } from '../database.js';
import type { Proposal } from './proposals.js';

export async function insertRevertLink(db: Db, proposalId: string, revertId: string): Promise<void> {
  await db.insertInto('scheduledReverts').values({ proposalId, revertId }).execute();
}

const selectReverts = (db: Db) =>
  db.selectFrom('scheduledReverts').innerJoin('proposals', 'proposals.id', 'revertId').selectAll('proposals');

/** The scheduled reverts of these proposals. Each names its own in `plan.undoes`. */
export const listReverts = async (db: Db, proposalIds: string[]): Promise<Proposal[]> =>
  proposalIds.length > 0 ? selectReverts(db).where('proposalId', '=', sql<string>`any(${proposalIds})`).execute() : [];

/** Reverts that could not put a row back, which nobody has undone since. `since` is compared with their deadline for sending. */
export const listStuckReverts = (
  db: Db,
  { workspaceId, within, since }: { workspaceId: string; within: string[] | null; since: Date },
) =>
  selectReverts(db)
    .where('workspaceId', '=', workspaceId)
    .where(sql<boolean>`coalesce(account_ids <@ ${within}::uuid[], true)`)
    .where('lapsesAt', '>', since)
    .where(
      sql<boolean>`exists (
        select from steps as back join steps as forth using (row_id)
        where back.proposal_id = revert_id and forth.proposal_id = scheduled_reverts.proposal_id
          and back.state = any(${REVERT_FAULTS}) and forth.reverted_by is null
          and forth.state not in ('failed', 'blocked', 'withdrawn', 'skipped'))`,
    )
    .orderBy('lapsesAt', 'desc')
    .limit(10)
    .execute();

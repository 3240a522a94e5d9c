import type { Proposal } from '../changes/proposals.js';
import type { Db } from '../database.js';
import type { Tables } from '../schema.js';

/** False if that attempt has been made. */
export async function insertLaunch(db: Db, launch: Tables['splitTestLaunches']): Promise<boolean> {
  const inserted = await db
    .insertInto('splitTestLaunches')
    .values(launch)
    .onConflict((conflict) => conflict.doNothing())
    .returning('attempt')
    .execute();
  return inserted.length > 0;
}

/** Oldest first. */
export const listLaunches = (db: Db, testId: string): Promise<Proposal[]> =>
  db
    .selectFrom('splitTestLaunches')
    .innerJoin('proposals', 'proposals.id', 'splitTestLaunches.proposalId')
    .selectAll('proposals')
    .where('testId', '=', testId)
    .orderBy('attempt')
    .execute();

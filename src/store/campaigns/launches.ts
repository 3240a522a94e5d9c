import { sql } from 'kysely';
import type { Proposal } from '../changes/proposals.js';
import type { StepRecord } from '../changes/steps.js';
import type { Db } from '../database.js';

/** A proposal with those that it was prepared again from, and as, the earliest first. */
export function listAttempts(db: Db, actionId: string): Promise<Proposal[]> {
  const chain = sql<{ id: string; place: number }>`(
    with recursive earlier as (
      select id, 0 as place from proposals where id = ${actionId}
      union all select proposals.id, place - 1 from proposals join earlier on proposals.successor_id = earlier.id
    ), later as (
      select successor_id as id, 1 as place from proposals where id = ${actionId}
      union all select successor_id, place + 1 from proposals join later using (id)
    )
    select * from earlier union all select * from later)`;
  return db
    .selectFrom('proposals')
    .innerJoin(chain.as('chain'), 'chain.id', 'proposals.id')
    .selectAll('proposals')
    .orderBy('chain.place')
    .execute();
}

/** The latest attempt of each launch, the latest first. */
export async function listLaunchIds(db: Db, workspaceId: string, within: string[], limit: number): Promise<string[]> {
  const rows = await db
    .selectFrom('proposals')
    .select('id')
    .where('workspaceId', '=', workspaceId)
    .where('accountIds', '<@', sql<string[]>`${within}`)
    .where('successorId', 'is', null)
    .where(sql<boolean>`plan ?| array['launch', 'build']`)
    .orderBy('createdAt', 'desc')
    .limit(limit)
    .execute();
  return rows.map(({ id }) => id);
}

/** The steps that created these entities. */
export const listCreations = (db: Db, accountId: string, entityIds: string[]): Promise<StepRecord[]> =>
  db
    .selectFrom('steps')
    .selectAll()
    .where('accountId', '=', accountId)
    .where('entityId', 'is', null)
    .where('resultId', '=', sql<string>`any(${entityIds})`)
    .execute();

import { sql } from 'kysely';
import type { TargetMove } from '../../domain/changes/plan.js';
import type { Db } from '../database.js';

/** The moves of target CPAs and ROASes that were applied to an account since then, the oldest first. */
export async function listTargetMoves(db: Db, accountId: string, since: Date): Promise<TargetMove[]> {
  const { rows } = await sql<{ targets: TargetMove[] | null }>`
    select plan #> '{rows,0,targets}' as targets
    from steps join proposals on proposals.id = proposal_id
    where account_id = ${accountId} and applied_at >= ${since} and steps.id = 'r1'
    order by applied_at`.execute(db);
  return rows.flatMap(({ targets }) => targets ?? []);
}

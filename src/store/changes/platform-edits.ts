import { sql } from 'kysely';
import type { Made } from '../../domain/changes/atomic.js';
import type { PlatformEdit } from '../../domain/changes/platform-edit.js';
import type { Db } from '../database.js';

export async function saveEdits(db: Db, accountId: string, edits: (PlatformEdit & { intentId?: string })[]) {
  await sql`
    insert into platform_edits
    select ${accountId}, given.* from json_to_recordset(${JSON.stringify(edits)}) as given (
      id text, at timestamptz, actor text, via text, "entityType" text, "entityId" text, "entityName" text,
      summary text, before jsonb, after jsonb, "intentId" bigint)
    on conflict do nothing`.execute(db);
}

export const listEditLogs = (db: Db, accountIds: string[]) =>
  db.selectFrom('editLogs').selectAll().where('accountId', '=', sql<string>`any(${accountIds})`).execute();

/** A stretch that does not join the stored one replaces it. The entries of the old one stay. */
export async function recordEditLog(db: Db, accountId: string, read: { since: Date; until: Date } | { error: string }) {
  const patch =
    'error' in read
      ? read
      : {
          since: sql<Date>`case when edit_logs.until >= excluded.since then least(edit_logs.since, excluded.since) else excluded.since end`,
          until: read.until,
          error: null,
        };
  await db
    .insertInto('editLogs')
    .values({ accountId, ...read })
    .onConflict((conflict) => conflict.column('accountId').doUpdateSet(patch))
    .execute();
}

/** Our writes to these entities, or with null to any, that the platform did not refuse. */
export async function listOwnWrites(db: Db, accountId: string, entityIds: string[] | null, since: Date) {
  const { rows } = await sql<{
    intentId: string;
    proposalId: string;
    stepId: string;
    entityId: string;
    made: Made | null;
    sentAt: Date;
    endedAt: Date;
  }>`
    select intents.id as intent_id, proposal_id, step_id, coalesce(result_id, entity_id) as entity_id, made,
      intents.created_at as sent_at, greatest(recorded_at, send_by) as ended_at
    from (
      select proposal_id, id as step_id, result_id, entity_id, made from steps where account_id = ${accountId} and applied_at >= ${since}
      union all
      select proposal_id, id, result_id, entity_id, made from steps where account_id = ${accountId} and state in ('sending', 'uncertain')
    ) as steps join intents using (proposal_id, step_id)
    where outcome is distinct from 'refused' and ${entityIds ? sql`coalesce(result_id, entity_id) = any(${entityIds})` : sql`true`}
    order by intents.id`.execute(db);
  return rows;
}

/** What people and other tools changed in an account, newest first. */
export async function listOutsideEdits(db: Db, accountId: string, since: Date): Promise<PlatformEdit[]> {
  const edits = await db
    .selectFrom('platformEdits')
    .selectAll()
    .where('accountId', '=', accountId)
    .where('at', '>=', since)
    .where('intentId', 'is', null)
    .orderBy('at', 'desc')
    .execute();
  return edits.map((edit) => ({ ...edit, at: edit.at.toISOString() }));
}

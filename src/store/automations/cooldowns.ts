import { sql } from 'kysely';
import type { FieldName } from '../../domain/campaigns/fields.js';
import type { Db } from '../database.js';

export interface Topic {
  workspaceId: string;
  topic: string;
}

/** What was proposed or told after `since`, and what is in a proposal that is still open. */
export async function listResting(db: Db, { workspaceId, topic }: Topic, since: Date, now: Date): Promise<string[]> {
  const { rows } = await sql<{ subject: string }>`
    select subject from automation_cooldowns left join proposals on proposals.id = proposal_id
    where automation_cooldowns.workspace_id = ${workspaceId} and topic = ${topic}
      and (at > ${since} or status = 'awaiting_approval' and expires_at > ${now}
        or status in ('approved', 'scheduled', 'executing', 'verifying', 'uncertain'))`.execute(db);
  return rows.map(({ subject }) => subject);
}

export async function startCooldowns(
  db: Db,
  { workspaceId, topic }: Topic,
  subjects: string[],
  at: Date,
  proposalId: string | null = null,
): Promise<void> {
  await sql`
    insert into automation_cooldowns
    select distinct ${workspaceId}::uuid, ${topic}::text, subject, ${at}::timestamptz, ${proposalId}::uuid from unnest(${subjects}::text[]) as subject
    on conflict (workspace_id, topic, subject) do update set at = excluded.at, proposal_id = excluded.proposal_id`.execute(
    db,
  );
}

const stepSets = (fields: FieldName[]) =>
  sql`jsonb_path_query_first(plan, '$.rows[*].steps[*] ? (@.id == $id).set', jsonb_build_object('id', steps.id)) ?| ${fields}::text[]`;

/**
 * The entities in which a person has set one of these fields since then: on the platform, or through a proposal that no
 * automation made. An automation's own changes count from the run that proposed them.
 */
export async function listEditedByPeople(
  db: Db,
  accountIds: string[],
  fields: FieldName[],
  since: Date,
  automationTool: string,
) {
  const { rows } = await sql<{ accountId: string; entityId: string }>`
    select account_id, entity_id from platform_edits
    where account_id = any(${accountIds}) and at > ${since} and intent_id is null and after ?| ${fields}::text[]
    union
    select steps.account_id, entity_id from steps join proposals on proposals.id = proposal_id
    where steps.account_id = any(${accountIds}) and applied_at > ${since} and tool <> ${automationTool}
      and ${stepSets(fields)}`.execute(db);
  return rows;
}

/** The entities in which an approved change, or its scheduled revert, has yet to set one of these fields. */
export async function listStillToChange(db: Db, accountIds: string[], fields: FieldName[]) {
  const { rows } = await sql<{ accountId: string; entityId: string }>`
    select steps.account_id, entity_id from steps join proposals on proposals.id = proposal_id
    where steps.account_id = any(${accountIds}) and state = 'pending' and status in ('approved', 'scheduled', 'executing')
      and ${stepSets(fields)}`.execute(db);
  return rows;
}

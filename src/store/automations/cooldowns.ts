import { type RawBuilder, sql } from 'kysely';
import type { FieldName } from '../../domain/campaigns/fields.js';
import type { Db } from '../database.js';

export interface Topic {
  workspaceId: string;
  topic: string;
}

interface Edited {
  accountId: string;
  entityId: string;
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

/**
 * The entities of the steps that set one of these fields. A proposal's steps are folded into one object, so that its plan
 * is opened once: with a join, Postgres opens it for each step.
 */
const setBySteps = (fields: FieldName[], ofStep: RawBuilder<unknown>, ofProposal: RawBuilder<unknown>) => sql<Edited>`
  select (targets -> (planned ->> 'id') ->> 0)::uuid as account_id, targets -> (planned ->> 'id') ->> 1 as entity_id
  from (
    select proposal_id, jsonb_object_agg(id, jsonb_build_array(account_id, entity_id)) as targets
    from steps where ${ofStep} group by 1) as found
  join proposals on proposals.id = proposal_id and ${ofProposal}
  cross join jsonb_path_query(plan, '$.rows[*].steps[*]') as planned
  where planned -> 'set' ?| ${fields}::text[] and targets ? (planned ->> 'id')`;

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
  const isApplied = sql`account_id = any(${accountIds}) and applied_at > ${since}`;
  const { rows } = await sql<Edited>`
    select account_id, entity_id from platform_edits
    where account_id = any(${accountIds}) and at > ${since} and intent_id is null and after ?| ${fields}::text[]
    union ${setBySteps(fields, isApplied, sql`tool <> ${automationTool}`)}`.execute(db);
  return rows;
}

/** The entities in which an approved change, or its scheduled revert, has yet to set one of these fields. */
export async function listStillToChange(db: Db, accountIds: string[], fields: FieldName[]) {
  const isPending = sql`account_id = any(${accountIds}) and state = 'pending'`;
  return (await setBySteps(fields, isPending, sql`status in ('approved', 'scheduled', 'executing')`).execute(db)).rows;
}

import { sql } from 'kysely';
import type { Fields } from '../../domain/campaigns/fields.js';
import type { StepState } from '../../domain/changes/status.js';
import type { Db } from '../database.js';

export interface HistoryQuery {
  /** Each account with its own first instant, and the first one that is left out. */
  spans: { accountId: string; since: Date; before: Date }[];
  /** Part of the name or address of whoever asked, approved or edited. */
  person?: string;
  entityId?: string;
  limit: number;
  offset: number;
  /** Reads only as far as the page needs, which leaves the counts short. */
  uncounted?: true;
}

interface Entry {
  accountId: string;
  at: Date;
  person: string | null;
  via: string | null;
  entityId: string | null;
  /** Of all the entries, whatever the page. */
  receiptCount: number;
  editCount: number;
}

export type HistoryEntry = Entry &
  (
    | { source: 'countersign'; proposalId: string; stepId: string; approver: string | null; state: StepState }
    | {
        source: 'platform';
        entityType: string;
        entityName: string | null;
        summary: string;
        before: Fields;
        after: Fields;
      }
  );

/** Our receipts and the platforms' logs, newest first. A write that both record is listed once, as ours. */
export async function listHistory(
  db: Db,
  { spans, person, entityId, limit, offset, uncounted }: HistoryQuery,
): Promise<HistoryEntry[]> {
  // An atomic request is filed under one entity. The platform's record of it tells which others it reached.
  const concernsEntity = sql`(entity_id = ${entityId} or (proposal_id, step_id) in (
    select proposal_id, step_id from span join platform_edits using (account_id) join intents on intents.id = intent_id
    where platform_edits.entity_id = ${entityId}))`;
  const wanted = sql`
    where ${person ? sql`strpos(lower(people), lower(${person})) > 0` : sql`true`} and ${entityId ? concernsEntity : sql`true`}
    ${uncounted ? sql`order by at desc, proposal_id, step_id limit ${limit + offset}` : sql``}`;
  const { rows } = await sql<HistoryEntry>`
    with span as (
      select * from unnest(${spans.map((span) => span.accountId)}::uuid[], ${spans.map((span) => span.since)}::timestamptz[],
        ${spans.map((span) => span.before)}::timestamptz[]) as span (account_id, since, until)
    ), entries as (
      select page.* from span, lateral (select * from (
        select 'countersign' as source, account_id, applied_at as at, steps.id as step_id, coalesce(result_id, entity_id) as entity_id,
          requester.email as person, client_name as via, steps.proposal_id, approver.email as approver, state,
          concat_ws(' ', requester.name, requester.email, approver.name, approver.email) as people,
          null as entity_type, null as entity_name, null as summary, null::jsonb as before, null::jsonb as after
        from steps
        join proposals on proposals.id = steps.proposal_id
        join users requester on requester.id = requester_id
        join decisions on decisions.proposal_id = proposals.id
        left join users approver on approver.id = approver_id
        where steps.account_id = span.account_id and applied_at >= since and applied_at < until) as ours ${wanted}) as page
      union all
      select page.* from span, lateral (select * from (
        select 'platform', account_id, at, id as step_id, entity_id, actor, via, null::uuid as proposal_id, null, null, actor as people,
          entity_type, coalesce(entity_name, (select fields ->> 'name' from entities
            where (entities.account_id, entities.id, type) = (span.account_id, entity_id, entity_type))), summary, before, after
        from platform_edits
        where platform_edits.account_id = span.account_id and at >= since and at < until and (intent_id is null or not exists (
          select from intents join steps on (steps.proposal_id, steps.id) = (intents.proposal_id, step_id)
          where intents.id = platform_edits.intent_id and applied_at is not null))) as theirs ${wanted}) as page
    )
    select *, (count(*) filter (where source = 'countersign') over ())::int as receipt_count,
      (count(*) filter (where source = 'platform') over ())::int as edit_count
    from entries
    order by at desc, account_id, proposal_id, step_id
    limit ${limit} offset ${offset}`.execute(db);
  return rows;
}

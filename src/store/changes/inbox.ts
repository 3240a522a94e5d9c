import { sql } from 'kysely';
import type { Plan } from '../../domain/changes/plan.js';
import { hasSucceeded, type ProposalStatus, STEP_STATES } from '../../domain/changes/status.js';
import type { Db } from '../database.js';

const waitsAt = (now: Date) =>
  sql<boolean>`(proposals.status in ('awaiting_approval', 'uncertain') and (proposals.status = 'uncertain' or proposals.expires_at > ${now}))`;

/** By workspace, how many of the proposals that a person can see wait for someone. It stops counting at 100. */
export async function countWaiting(db: Db, userId: string, now: Date): Promise<Map<string, number>> {
  const { rows } = await sql<{ id: string; waiting: number }>`
    select organization_id as id, (
      select count(*)::int from (
        select from proposals where workspace_id = organization_id and ${waitsAt(now)}
          and coalesce(members.account_ids @> proposals.account_ids, true) limit 100) few) as waiting
    from members where user_id = ${userId}`.execute(db);
  return new Map(rows.map(({ id, waiting }) => [id, waiting]));
}

export interface InboxFilter {
  workspaceId: string;
  /** Only those that touch no other account. Null for all. */
  within: string[] | null;
  /** Those that wait for a person, or those that do not. */
  waiting?: boolean;
  statuses?: readonly ProposalStatus[];
  launches?: true;
}

export type InboxEntry = Awaited<ReturnType<typeof listInbox>>[number];

/** A line for each proposal, newest first. A large plan stays in Postgres. */
export function listInbox(db: Db, filter: InboxFilter, range: { limit: number; offset: number }, now: Date) {
  const { workspaceId, within, waiting, statuses, launches } = filter;
  let page = db.selectFrom('proposals').select('id').where('workspaceId', '=', workspaceId);
  if (within) page = page.where('accountIds', '<@', sql<string[]>`${within}`);
  if (waiting !== undefined) page = page.where(waiting ? waitsAt(now) : sql<boolean>`not ${waitsAt(now)}`);
  if (statuses) page = page.where('status', 'in', statuses);
  if (launches) page = page.where(sql<boolean>`plan ?| array['launch', 'build']`);
  return db
    .selectFrom('proposals')
    .innerJoin('users', 'users.id', 'proposals.requesterId')
    .select(['proposals.id', 'status', 'clientName', 'accountIds', 'proposals.createdAt', 'expiresAt', 'users.email'])
    .select('voidedAt')
    .select(sql<string>`plan ->> 'title'`.as('title'))
    .select(sql<Plan['rows'] | null>`case when pg_column_size(plan) < 8000 then plan -> 'rows' end`.as('rows'))
    .where(
      'proposals.id',
      'in',
      page.orderBy('createdAt', 'desc').orderBy('id').limit(range.limit).offset(range.offset),
    )
    .orderBy('proposals.createdAt', 'desc')
    .orderBy('proposals.id')
    .execute();
}

/** For each proposal, how many of the steps that were kept have been read back. */
export async function countSteps(db: Db, ids: string[]): Promise<Map<string, { done: number; all: number }>> {
  const { rows } = await sql<{ id: string; done: number; all: number }>`
    select proposal_id as id, count(*) filter (where state = any(${STEP_STATES.filter(hasSucceeded)}))::int as done, count(*)::int as all
    from steps where proposal_id = any(${ids}) and state <> 'excluded' group by 1`.execute(db);
  return new Map(rows.map(({ id, ...counts }) => [id, counts]));
}

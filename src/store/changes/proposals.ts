import { type Selectable, sql, type Updateable } from 'kysely';
import type { Standing } from '../../domain/changes/policy/approval.js';
import type { ProposalStatus } from '../../domain/changes/status.js';
import { isUuid } from '../../domain/text.js';
import { isUsableAt } from '../access/credentials.js';
import type { Db } from '../database.js';
import type { Tables } from '../schema.js';

export type Proposal = Selectable<Tables['proposals']>;
export type Decision = Selectable<Tables['decisions']>;

export async function insertProposal(db: Db, proposal: Proposal): Promise<void> {
  const json = { plan: JSON.stringify(proposal.plan), verdict: JSON.stringify(proposal.verdict) };
  await db
    .insertInto('proposals')
    .values({ ...proposal, ...json })
    .execute();
}

export async function findProposal(db: Db, id: string): Promise<Proposal | undefined> {
  return isUuid(id) ? db.selectFrom('proposals').selectAll().where('id', '=', id).executeTakeFirst() : undefined;
}

export const listProposalsById = async (db: Db, ids: string[]): Promise<Proposal[]> =>
  ids.length > 0 ? db.selectFrom('proposals').selectAll().where('id', '=', sql<string>`any(${ids})`).execute() : [];

export const listStatuses = (db: Db, ids: string[]) =>
  db.selectFrom('proposals').select(['id', 'status', 'expiresAt']).where('id', '=', sql<string>`any(${ids})`).execute();

/** Whoever holds this lock is the only one to change the proposal's status. */
export const lockProposal = (db: Db, id: string) =>
  db
    .selectFrom('proposals')
    .select(['status', 'expiresAt', 'successorId'])
    .where('id', '=', id)
    .forNoKeyUpdate()
    .executeTakeFirstOrThrow();

export async function updateProposal(db: Db, id: string, patch: Updateable<Tables['proposals']>): Promise<void> {
  await db.updateTable('proposals').set(patch).where('id', '=', id).execute();
}

export interface ProposalFilter {
  workspaceIds: string[];
  /** Only those that touch no other account. */
  within?: string[];
  /** Those that touch any of these accounts. */
  accountIds?: string[];
  credentialId?: string;
  statuses?: ProposalStatus[];
  /** Launches that have any of these roots. */
  launching?: string[];
  limit: number;
  offset?: number;
}

export function listProposals(
  db: Db,
  { workspaceIds, within, credentialId, accountIds, statuses, launching, limit, offset = 0 }: ProposalFilter,
) {
  let query = db
    .selectFrom('proposals')
    .selectAll()
    .where('workspaceId', 'in', workspaceIds)
    .orderBy('createdAt', 'desc')
    .orderBy('id')
    .limit(limit)
    .offset(offset);
  if (accountIds) query = query.where('accountIds', '&&', sql<string[]>`${accountIds}`);
  if (within) query = query.where('accountIds', '<@', sql<string[]>`${within}`);
  if (credentialId) query = query.where('credentialId', '=', credentialId);
  if (statuses) query = query.where('status', 'in', statuses);
  if (launching) query = query.where(sql<boolean>`jsonb_exists_any(plan #> '{launch,roots}', ${launching}::text[])`);
  return query.execute();
}

export async function insertDecision(db: Db, decision: Decision): Promise<void> {
  await db.insertInto('decisions').values(decision).execute();
}

export const listDecisions = (db: Db, proposalIds: string[]) =>
  db
    .selectFrom('decisions')
    .leftJoin('users', 'users.id', 'decisions.approverId')
    .selectAll('decisions')
    .select('users.email as approverEmail')
    .where('proposalId', 'in', proposalIds)
    .execute();

export const getStanding = (db: Db, proposalId: string, now: Date): Promise<Standing & Pick<Proposal, 'lapsesAt'>> =>
  db
    .selectFrom('proposals')
    .innerJoin('credentials', 'credentials.id', 'proposals.credentialId')
    .innerJoin('workspaces', 'workspaces.id', 'proposals.workspaceId')
    .leftJoin('members', (join) =>
      join.onRef('members.organizationId', '=', 'workspaces.id').onRef('members.userId', '=', 'proposals.requesterId'),
    )
    .select([
      'requesterId',
      'lapsesAt',
      'members.role as requesterRole',
      'workspaces.plan as workspacePlan',
      'membersPropose',
    ])
    .select(isUsableAt(now).as('credentialUsable'))
    .select(sql<boolean>`coalesce(members.account_ids @> proposals.account_ids, true)`.as('requesterReaches'))
    .where('proposals.id', '=', proposalId)
    .executeTakeFirstOrThrow();

/** Leaves a proposal alone that has moved on in the meantime. */
export async function markExecuting(db: Db, id: string): Promise<void> {
  await db
    .updateTable('proposals')
    .set({ status: 'executing' })
    .where('id', '=', id)
    .where('status', 'in', ['approved', 'scheduled'])
    .execute();
}

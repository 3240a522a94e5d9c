import { randomUUID } from 'node:crypto';
import { keptRows, type Plan } from '../../domain/changes/plan.js';
import { revertsOf } from '../../domain/changes/schedule.js';
import { digestOf } from '../../domain/digest.js';
import { type Decision, insertDecision, insertProposal, type Proposal } from '../../store/changes/proposals.js';
import { insertRevertLink, listReverts } from '../../store/changes/reverts.js';
import { insertSteps } from '../../store/changes/steps.js';
import type { Db } from '../../store/database.js';
import { type Actor, type AuditEvent, aboutProposal } from './audit.js';
import { planOf } from './planners/updates.js';
import { lapseOf, stepsOf } from './propose.js';

const COVERED = {
  code: 'approved_with_change',
  message: 'The approval of the change covers this. Policy checks it when its time comes.',
};

/**
 * Turns the reverts of the rows that were approved into an undo of their own, approved by the same decision. It then waits,
 * is checked and can be withdrawn like any proposal. Returns the events for the caller to audit.
 */
export async function scheduleRevert(
  transaction: Db,
  original: Proposal,
  given: Decision,
  actor: Actor,
): Promise<AuditEvent[]> {
  const rows = revertsOf(keptRows(original.plan, given.excludedRowIds));
  if (rows.length === 0) return [];
  const planned = planOf(rows);
  const plan: Plan = {
    ...planned,
    title: `Scheduled revert: ${planned.title}`,
    undoes: { actionId: original.id, skippedRowIds: [], scheduled: true },
  };
  const revert: Proposal = {
    ...original,
    id: randomUUID(),
    plan,
    planHash: digestOf(plan),
    status: 'scheduled',
    verdict: { ...original.verdict, reasons: [COVERED] },
    createdAt: given.decidedAt,
    dueAt: given.decidedAt,
    lapsesAt: lapseOf(plan, original.expiresAt),
    successorId: null,
  };
  const { id, planHash, status, mode, verdict } = revert;
  const decision = { ...given, proposalId: id, planHash, excludedRowIds: [] };
  await insertProposal(transaction, revert);
  await insertSteps(transaction, stepsOf(revert));
  await insertDecision(transaction, decision);
  await insertRevertLink(transaction, original.id, id);
  const about = aboutProposal(revert);
  return [
    { ...about, kind: 'proposal.created', actor: 'engine', data: { plan, planHash, status, mode, verdict } },
    { ...about, kind: 'proposal.decided', actor, data: { ...decision, decidedAt: undefined, status, verdict } },
  ];
}

/** Asks the database only about those that have one. */
export const revertsScheduledBy = (db: Db, proposals: Proposal[]): Promise<Proposal[]> =>
  listReverts(
    db,
    proposals.filter(({ plan }) => plan.rows.some(({ revert }) => revert)).map(({ id }) => id),
  );

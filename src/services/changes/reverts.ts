import { randomUUID } from 'node:crypto';
import { keptRows, type Plan, type PlanRow } from '../../domain/changes/plan.js';
import { VOIDED } from '../../domain/changes/restores.js';
import { revertsOf } from '../../domain/changes/schedule.js';
import { wasNotApplied } from '../../domain/changes/status.js';
import { present } from '../../domain/collections.js';
import { digestOf } from '../../domain/digest.js';
import {
  type Decision,
  findProposal,
  insertDecision,
  insertProposal,
  lockProposal,
  type Proposal,
} from '../../store/changes/proposals.js';
import { insertRevertLink, listReverts } from '../../store/changes/reverts.js';
import { insertSteps, listSteps } from '../../store/changes/steps.js';
import { type Db, inTransaction } from '../../store/database.js';
import type { Deps } from '../deps.js';
import { type Actor, type AuditEvent, aboutProposal, audit } from './audit.js';
import { planOf } from './planners/updates.js';
import { lapseOf, stepsOf } from './propose.js';

const COVERED = {
  code: 'approved_with_change',
  message: 'The approval of the change covers this. Policy checks it when its time comes.',
};

/** Stores the reverts of `rows` as an undo of their own. Returns it, with the event for the caller to audit. */
async function insertRevert(
  transaction: Db,
  original: Proposal,
  rows: PlanRow[],
  terms: Pick<Proposal, 'status' | 'verdict' | 'createdAt'>,
) {
  const planned = planOf(revertsOf(rows));
  const plan: Plan = {
    ...planned,
    title: `Scheduled revert: ${planned.title}`,
    undoes: { actionId: original.id, skippedRowIds: [], scheduled: true },
  };
  const revert: Proposal = {
    ...original,
    ...terms,
    id: randomUUID(),
    plan,
    planHash: digestOf(plan),
    dueAt: terms.createdAt,
    lapsesAt: original.voidedAt ?? lapseOf(plan, original.expiresAt),
    successorId: null,
  };
  const { id, planHash, status, mode, verdict } = revert;
  await insertProposal(transaction, revert);
  // What a restore voided is looked for at once.
  await insertSteps(
    transaction,
    stepsOf(revert).map((step) => (original.voidedAt ? { ...step, dueAt: null } : step)),
  );
  await insertRevertLink(transaction, original.id, id);
  const data = { plan, planHash, status, mode, verdict };
  const created: AuditEvent = { ...aboutProposal(revert), kind: 'proposal.created', actor: 'engine', data };
  return { revert, created };
}

/**
 * Turns the reverts of the rows that were approved into an undo of their own, approved by the same decision. It then waits
 * and is checked like any proposal. Returns the events for the caller to audit.
 */
export async function scheduleRevert(
  transaction: Db,
  original: Proposal,
  given: Decision,
  actor: Actor,
): Promise<AuditEvent[]> {
  const rows = keptRows(original.plan, given.excludedRowIds).filter((row) => row.revert);
  if (rows.length === 0) return [];
  const terms = { status: 'scheduled' as const, verdict: { ...original.verdict, reasons: [COVERED] } };
  const { revert, created } = await insertRevert(transaction, original, rows, { ...terms, createdAt: given.decidedAt });
  const decision = { ...given, proposalId: revert.id, planHash: revert.planHash, excludedRowIds: [] };
  await insertDecision(transaction, decision);
  const data = { ...decision, decidedAt: undefined, ...terms };
  return [created, { ...aboutProposal(revert), kind: 'proposal.decided', actor, data }];
}

/**
 * A restore that forgot an approval also forgot the revert which that approval made. Once the change has been found on the
 * platform, its revert is recorded again, void like the rest, so that it raises its alert.
 */
export async function recallRevert(deps: Deps, original: Proposal): Promise<void> {
  if (!original.voidedAt || !original.plan.rows.some((row) => row.revert)) return;
  const recalled = await inTransaction(deps.db, async (transaction) => {
    await lockProposal(transaction, original.id);
    if ((await listReverts(transaction, [original.id])).length > 0) return undefined;
    const steps = await listSteps(transaction, [original.id]);
    if (steps.every(({ state }) => state === 'pending' || wasNotApplied(state))) return undefined;
    const { revert, created } = await insertRevert(transaction, original, original.plan.rows, {
      status: 'executing',
      verdict: { ...original.verdict, reasons: [VOIDED] },
      createdAt: deps.clock.now(),
    });
    await audit(deps, transaction, created, { ...created, kind: 'proposal.voided', data: {} });
    return revert;
  });
  if (recalled) await deps.runs.wakeProposal(recalled);
}

/** Asks the database only about those that have one. */
export const revertsScheduledBy = (db: Db, proposals: Proposal[]): Promise<Proposal[]> =>
  listReverts(
    db,
    proposals.filter(({ plan }) => plan.rows.some(({ revert }) => revert)).map(({ id }) => id),
  );

/** The change that a scheduled revert puts back. */
export const originalOf = async (db: Db, { plan }: Proposal): Promise<Proposal> =>
  present(await findProposal(db, plan.undoes?.actionId ?? ''), 'proposal of a scheduled revert');

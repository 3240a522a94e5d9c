import { isMeasurable } from '../../../domain/changes/measurable.js';
import { prerequisitesOf, readinessOf } from '../../../domain/changes/ordering.js';
import { startOf } from '../../../domain/changes/schedule.js';
import {
  isOpen,
  isUnderWay,
  type Progress,
  type ProposalStatus,
  statusFromSteps,
} from '../../../domain/changes/status.js';
import { indexBy, present } from '../../../domain/collections.js';
import { DAY, earliest, later, msUntil } from '../../../domain/time.js';
import { insertObservations } from '../../../store/changes/observations.js';
import { lockProposal, type Proposal, updateProposal } from '../../../store/changes/proposals.js';
import { listSteps, markReverted, moveSteps, type StepRecord } from '../../../store/changes/steps.js';
import { type Db, inTransaction } from '../../../store/database.js';
import type { Deps } from '../../deps.js';
import { aboutProposal, audit } from '../audit.js';
import { ended } from './task.js';

const OBSERVED_AFTER_DAYS = [1, 3, 7];

const STRANDED = {
  code: 'prerequisite_failed',
  message: 'A step that it relied on did not succeed, so it was not sent.',
};

/** Derives an approved proposal's status from its steps, and records what follows when it closes. */
export const refreshProgress = (deps: Deps, proposal: Proposal): Promise<Progress> =>
  inTransaction(deps.db, async (transaction) => {
    const before = (await lockProposal(transaction, proposal.id)).status;
    if (before === 'reverted') return { status: before, waitMs: 0 };
    const { steps, runnable } = await reviewSteps(transaction, proposal);
    const now = deps.clock.now();

    let status = statusFromSteps(steps.map((step) => step.state));
    const dueAt = isUnderWay(status) ? earliest(runnable.map((step) => step.dueAt ?? now)) : null;
    // With several time zones, it waits again between one account's start and the next.
    const isEarly = ({ rowId }: StepRecord) =>
      proposal.plan.rows.some((row) => row.id === rowId && (startOf(row) ?? now) > now);
    const waits = before === 'approved' || before === 'scheduled' || (!proposal.voidedAt && runnable.every(isEarly));
    if (status === 'executing' && waits) status = 'scheduled';
    await updateProposal(transaction, proposal.id, { status, dueAt });
    if (dueAt) return { status, waitMs: msUntil(dueAt, now) };

    const observe = proposal.plan.rows
      .filter(isMeasurable)
      .flatMap((row) => row.steps.filter(({ op }) => op === 'update' || op === 'atomic'))
      .some(({ id }) => steps.some((step) => step.id === id && step.state === 'verified'));
    if (status !== before) await recordClose(deps, transaction, proposal, { status, steps, observe });
    return { status, waitMs: 0, observe };
  });

/** Skips the steps that can never run, and leaves out those that only a person can release. */
async function reviewSteps(transaction: Db, proposal: Proposal) {
  const records = indexBy(await listSteps(transaction, [proposal.id]), (step) => step.id);
  const readiness = readinessOf(
    prerequisitesOf(proposal.plan, proposal.voidedAt),
    (id) => present(records.get(id), `step ${id}`).state,
  );
  const readinessAt = (record: StepRecord) => (record.state === 'pending' ? readiness(record.id) : 'ready');
  const released = [...records.values()].filter((record) => readinessAt(record) !== 'held');
  const stranded = released.filter((record) => readinessAt(record) === 'stranded');
  const patch = ended('skipped', STRANDED);
  const skipped = await moveSteps(
    transaction,
    proposal.id,
    stranded.map((record) => ({ record, patch })),
  );
  const steps = released.map((record) => skipped.get(record.id) ?? record);
  return { steps, runnable: steps.filter((step) => isOpen(step.state) && readinessAt(step) !== 'waiting') };
}

async function recordClose(
  deps: Deps,
  transaction: Db,
  proposal: Proposal,
  { status, steps, observe }: { status: ProposalStatus; steps: StepRecord[]; observe: boolean },
) {
  if (observe) {
    const lastApplied = new Date(Math.max(...steps.map((step) => step.appliedAt?.getTime() ?? 0)));
    const observation = (days: number) => {
      const dueAt = later(lastApplied, days * DAY);
      return { proposalId: proposal.id, days, status: 'pending' as const, dueAt, checkAt: dueAt };
    };
    await insertObservations(transaction, OBSERVED_AFTER_DAYS.map(observation));
  }
  const reverted = await recordUndo(transaction, proposal, steps);
  const outcomes = steps.map(({ id, state, resultId, reason }) => ({ id, state, resultId, reason }));
  await audit(deps, transaction, {
    ...aboutProposal(proposal),
    kind: 'proposal.closed',
    actor: 'engine',
    data: { status, steps: outcomes, reverted },
  });
}

/** Returns the id of the original action if nothing of it is left to undo, which makes it `reverted`. */
async function recordUndo(transaction: Db, { id, plan }: Proposal, steps: StepRecord[]): Promise<string | undefined> {
  const verified = new Set(steps.filter((step) => step.state === 'verified').map((step) => step.rowId));
  if (!plan.undoes || verified.size === 0) return undefined;
  const { actionId, skippedRowIds } = plan.undoes;
  await lockProposal(transaction, actionId);
  await markReverted(
    transaction,
    actionId,
    plan.rows.flatMap((row) => (row.reverses && verified.has(row.id) ? row.reverses.rowId : [])),
    id,
  );
  const original = await listSteps(transaction, [actionId]);
  const stands = (step: StepRecord) => step.appliedAt && !step.revertedBy && !skippedRowIds.includes(step.rowId);
  if (original.some((step) => stands(step) || isOpen(step.state) || step.state === 'uncertain')) return undefined;
  await updateProposal(transaction, actionId, { status: 'reverted', dueAt: null });
  return actionId;
}

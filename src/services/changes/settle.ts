import { Refusal } from '../../domain/refusal.js';
import { DAY, later } from '../../domain/time.js';
import { lockProposal, type Proposal, updateProposal } from '../../store/changes/proposals.js';
import { listSteps, moveSteps, type StepPatch } from '../../store/changes/steps.js';
import { inTransaction } from '../../store/database.js';
import type { Deps } from '../deps.js';
import { aboutProposal, audit } from './audit.js';

export const SETTLEMENTS = ['applied', 'retry', 'abandon'] as const;

export interface Settlement {
  stepId: string;
  outcome: (typeof SETTLEMENTS)[number];
  /** For a create that the person found on the platform. */
  entityId?: string;
  userId: string;
}

/** A person's word on an uncertain step. "Applied" is still read back, so a wrong word cannot make it `landed`. */
export async function settleStep(deps: Deps, proposal: Proposal, settlement: Settlement): Promise<void> {
  const { stepId, outcome, entityId, userId } = settlement;
  const step = proposal.plan.rows.flatMap((row) => row.steps).find(({ id }) => id === stepId);
  // What an atomic request made is found by its content, and an edit makes nothing that has an id to give.
  const resultId = step?.op === 'update' ? step.target.id : step?.op === 'atomic' ? '' : entityId;
  const now = deps.clock.now();
  const patches: Record<Settlement['outcome'], StepPatch> = {
    applied: { state: 'applied', resultId, appliedAt: now, reason: null },
    retry: { state: 'pending', reason: null },
    abandon: {
      state: 'failed',
      reason: { code: 'abandoned', message: 'A person found that it was not applied, and gave it up.' },
    },
  };

  await inTransaction(deps.db, async (transaction) => {
    await lockProposal(transaction, proposal.id);
    const record = (await listSteps(transaction, [proposal.id])).find(
      ({ id, state }) => id === stepId && state === 'uncertain',
    );
    if (record && outcome === 'applied' && !resultId && step?.op !== 'atomic')
      throw new Refusal('invalid_selection', 'Give the id that the platform shows for it.');
    if (!record || !(await moveSteps(transaction, proposal.id, [{ record, patch: patches[outcome] }])).has(stepId)) {
      throw new Refusal('conflict', 'That step is not uncertain, so there is nothing to settle.');
    }
    // Asking for it to be sent again is a fresh decision, so it gets a fresh deadline.
    const lapsesAt = outcome === 'retry' ? later(now, DAY) : undefined;
    await updateProposal(transaction, proposal.id, { status: 'executing', dueAt: now, lapsesAt });
    await audit(deps, transaction, {
      ...aboutProposal(proposal),
      kind: 'step.settled',
      actor: `user:${userId}`,
      data: settlement,
    });
  });
  await deps.runs.wakeProposal(proposal);
}

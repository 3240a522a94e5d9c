import { isUnderWay, statusAt } from '../../domain/changes/status.js';
import { Refusal } from '../../domain/refusal.js';
import { lockProposal, type Proposal, updateProposal } from '../../store/changes/proposals.js';
import { closePendingSteps } from '../../store/changes/steps.js';
import { inTransaction } from '../../store/database.js';
import type { Deps } from '../deps.js';
import { type Actor, aboutProposal, audit } from './audit.js';
import { refreshProgress } from './execution/progress.js';
import { trimRevert } from './execution/scheduled-revert.js';
import { revertsScheduledBy } from './reverts.js';

/** Takes back whatever has not been sent. What is in flight or applied stays, and is still verified. */
export async function withdraw(deps: Deps, proposal: Proposal, actor: Actor): Promise<void> {
  const status = await inTransaction(deps.db, async (transaction) => {
    const locked = await lockProposal(transaction, proposal.id);
    const now = deps.clock.now();
    const status = statusAt(locked, now);
    if (status === 'withdrawn') return status;
    const isOpen =
      status === 'awaiting_approval' || status === 'uncertain' || (isUnderWay(status) && status !== 'verifying');
    if (!isOpen) {
      // Withdrawing the revert unasked would make the change permanent, which is the opposite of taking it back.
      const [revert] = await revertsScheduledBy(transaction, [proposal]);
      const choice =
        revert?.status === 'scheduled'
          ? ` To take it back now, undo it. To keep it for good, withdraw its scheduled revert, ${revert.id}.`
          : '';
      throw new Refusal('conflict', `This proposal is ${status}: nothing is left to withdraw.${choice}`);
    }

    const reason = { code: 'withdrawn', message: 'Withdrawn before it was sent.' };
    const steps = await closePendingSteps(transaction, proposal.id, { state: 'withdrawn', reason });
    // Lapsing now also stops a step in flight from being tried again.
    const patch =
      status === 'awaiting_approval' ? { status: 'withdrawn' as const, dueAt: null } : { lapsesAt: now, dueAt: now };
    await updateProposal(transaction, proposal.id, patch);
    const data = { stepIds: steps.map((step) => step.id) };
    await audit(deps, transaction, { ...aboutProposal(proposal), kind: 'proposal.withdrawn', actor, data });
    return patch.status ?? status;
  });
  if (status !== 'withdrawn') await refreshProgress(deps, proposal);
  await trimRevert(deps, proposal);
  await deps.runs.wakeProposal(proposal);
}
